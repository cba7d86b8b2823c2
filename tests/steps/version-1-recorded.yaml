# Steps recorded by ios-safari. `ios-safari run` replays them, with each ${NAME} from the environment.
- tap_element: label=Email
- fill: {selector: label=Email, value: "${EMAIL}"}
- press: next
- fill: {selector: label=Password, value: "${PASSWORD}"}
- press: return
