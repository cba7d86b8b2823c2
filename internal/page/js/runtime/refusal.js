/** An expected failure, with a message for the user. */
export class Refusal {
  /**
   * @param {string} message
   * @param {'missing' | 'gone' | 'refused'} [code]
   */
  constructor(message, code = 'refused') {
    this.message = message;
    this.code = code;
  }
}
