/** An example of the value that each kind of picker takes, to end a sentence with. */
export const formats = new Map([
  ['color', ', such as #ff0000'], ['date', ', such as 2030-12-31'], ['time', ', such as 23:59'], ['month', ', such as 2030-12'],
  ['week', ', such as 2030-W52'], ['datetime-local', ', such as 2030-12-31T23:59'],
]);
