version: 1
base: ${SITE}
steps:
  - open_url: /login
  - fill: {selector: label=Plan, value: Team}
  - assert: {diff_id: last, changed: true}
  - version-1-recorded.yaml
  - wait: {text: Welcome to Team, url: /home}
  - keyboard_check: {selector: "#note", ignore: [input-zoom]}
  - reload
  - assert: {exists: label=Note}
