// Passkeys, payments, protected media and WebGPU. Safari has them only on a secure page.

if (isSecureContext) {
  supplyClasses("Credential AuthenticatorResponse AuthenticatorAssertionResponse AuthenticatorAttestationResponse DigitalCredential");

  class PublicKeyCredential extends Credential {
    static isUserVerifyingPlatformAuthenticatorAvailable = async () => true;
    static isConditionalMediationAvailable = async () => true;
    static getClientCapabilities = async () => ({
      conditionalGet: true,
      passkeyPlatformAuthenticator: true,
      userVerifyingPlatformAuthenticator: true,
    });
  }

  /** @param {any} options */
  const askForPasskey = async (options) => {
    options?.signal?.throwIfAborted();
    if (!options?.publicKey && !options?.digital) throw new DOMException("Only public keys are supported.", "NotSupportedError");
    if (options.mediation !== "conditional") throw declined("A passkey", "NotAllowedError");
    // An offer above the keyboard waits for as long as nobody takes it.
    return new Promise((_, fail) => options.signal?.addEventListener("abort", () => fail(options.signal.reason)));
  };

  class CredentialsContainer {
    /** @param {object} [options] */
    create(options) {
      return askForPasskey(options);
    }
    /** @param {object} [options] */
    get(options) {
      return askForPasskey(options);
    }
    async store() {
      throw new DOMException("Not implemented.", "NotSupportedError");
    }
    async preventSilentAccess() {}
  }

  class PaymentRequest extends EventTarget {
    #isApplePay;
    /** @param {{supportedMethods: string}[]} methods @param {{id?: string}} details */
    constructor(methods, details) {
      super();
      this.#isApplePay = methods.some(({ supportedMethods }) => supportedMethods === "https://apple.com/apple-pay");
      this.id = details.id ?? crypto.randomUUID();
    }
    async canMakePayment() {
      return this.#isApplePay;
    }
    async show() {
      if (!this.#isApplePay) throw new DOMException("Only Apple Pay is supported.", "NotSupportedError");
      throw declined("A payment", "AbortError");
    }
    async abort() {}
  }

  class ApplePaySession extends EventTarget {
    static STATUS_SUCCESS = 0;
    static STATUS_FAILURE = 1;
    static supportsVersion = (/** @type {number} */ version) => version <= 14;
    static canMakePayments = () => true;
    static canMakePaymentsWithActiveCard = async () => false;
    static applePayCapabilities = async () => ({ paymentCredentialStatus: "paymentCredentialsUnavailable" });
    /** @type {((event: Event) => void) | null} */
    oncancel = null;
    begin() {
      report("declined", "Apple Pay");
      this.addEventListener("cancel", (event) => this.oncancel?.(event), { once: true });
      setTimeout(() => this.dispatchEvent(new Event("cancel")));
    }
    abort() {}
  }

  class GPU {
    async requestAdapter() {
      report("declined", "WebGPU");
      return null;
    }
    getPreferredCanvasFormat() {
      return "bgra8unorm";
    }
  }

  const [credentials, gpu] = [new CredentialsContainer(), new GPU()];
  supply(window, { PublicKeyCredential, CredentialsContainer, PaymentRequest, ApplePaySession, GPU });
  supplyClasses("PaymentAddress PaymentResponse");
  supplyClasses("MediaKeys MediaKeySession MediaKeyStatusMap MediaKeySystemAccess GPUAdapter GPUDevice");
  supplyClasses("PaymentRequestUpdateEvent PaymentMethodChangeEvent MerchantValidationEvent", Event);
  supplyClasses("MediaEncryptedEvent MediaKeyMessageEvent", Event);
  supply(Navigator.prototype, {
    get credentials() {
      return credentials;
    },
    get gpu() {
      return gpu;
    },
    /** @param {string} system */
    async requestMediaKeySystemAccess(system) {
      if (String(system).startsWith("com.apple.fps")) throw declined("Protected media", "NotSupportedError");
      throw new DOMException("Only FairPlay is supported.", "NotSupportedError");
    },
  });
  supply(HTMLMediaElement.prototype, { mediaKeys: null, async setMediaKeys() {} });
}
