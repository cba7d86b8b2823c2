// A tab of the phone, as the delegate of a Playwright page.

const { setTimeout: pause } = require('node:timers/promises');
const { Finger } = require('./finger.js');
const { catchFileChoosers, fileChooserTag, placeForTouch } = require('./inpage.js');
const { Keys } = require('./keys.js');

/** The time between two frames of a trace or a video. */
const frameMs = 200;
/** How long a new tab may be blank before it is taken to be meant so. */
const blankPopupMs = 2000;
/** How long Safari may take to start the next process for a redirect to another site. */
const redirectMs = 1000;

/** @param {any} WVPage */
function pageClass(WVPage) {
  return class PhonePage extends WVPage {
    /** Ends the goto that is under way. @type {((error: Error) => void) | undefined} */
    #failNavigation;
    /** @type {object | undefined} */
    #filming;
    #loads = 0;
    #isReported = false;
    /** Whether a document has come since the last goto began. */
    #isAnswered = false;

    /**
     * @param {any} context
     * @param {any} connection
     * @param {string} tabId
     * @param {any} opener
     */
    constructor(context, connection, tabId, opener) {
      super(context, connection.outerSession, context._browser._syncServer);
      this.connection = connection;
      this.tabId = tabId;
      this.opener = opener;
      const page = this._page;
      const finger = new Finger(this, this.rawMouse);
      page.mouse._raw = finger;
      page.touchscreen._raw = finger;
      page.keyboard._raw = new Keys(this, this.rawKeyboard);
      // A tab that is not on screen draws no frames, and Playwright waits for two before it acts.
      const preChecks = page.performActionPreChecks.bind(page);
      page.performActionPreChecks = async (/** @type {any} */ progress) => {
        if (context.lastUsed !== this) await progress.race(this.ask('show').catch(() => {})); // a touch says why not
        return preChecks(progress);
      };
      const reportAsNew = page.reportAsNew.bind(page);
      page.reportAsNew = async (/** @type {unknown} */ _, /** @type {unknown} */ error) => {
        // A popup is told of with its first address, unless it stays blank.
        if (opener && !error && !page.mainFrame().url().startsWith('http')) {
          await Promise.race([this._firstNonInitialNavigationCommittedPromise, pause(blankPopupMs)]).catch(() => {});
        }
        if (this.#isReported) return;
        this.#isReported = true;
        await reportAsNew(opener, error);
      };
    }

    get canClose() {
      return !!this.opener || this.#loads === 0;
    }

    /**
     * Asks the endpoint for something that the inspector's protocol lacks, such as a touch.
     * @param {string} method
     * @param {object} [params]
     */
    async ask(method, params) {
      this._browserContext.lastUsed = this;
      try {
        return await this._outerSession.send(`Phone.${method}`, params);
      } catch (error) {
        if (/** @type {any} */ (error).type === 'closed') throw error;
        throw this.finalError(/** @type {Error} */ (error).message.replace(/^Protocol error \(.*?\): /, ''));
      }
    }

    /**
     * After any other kind of error Playwright tries the action again, and a touch must never be repeated. It does not
     * export the class, but throws one for a key that it does not know.
     * @param {string} message
     */
    finalError(message) {
      try {
        this._page.keyboard._keyDescriptionForString('no key');
      } catch (error) {
        return new /** @type {any} */ (error).constructor(message);
      }
    }

    /** The stock client fails at an event that comes before it knows the frames, as those of a loading popup do. */
    _addSessionListeners() {
      if (this._page.mainFrame()) super._addSessionListeners();
    }

    /** @param {any} tree */
    _handleFrameTree(tree) {
      const isFirst = !this._page.mainFrame();
      super._handleFrameTree(tree);
      if (isFirst) super._addSessionListeners();
    }

    didClose() {
      this.stopScreencast();
      void this._page.reportAsNew(undefined, new Error('The tab closed as it opened.'));
      super.didClose();
    }

    closePage() {
      return this._browserContext.closeTab(this);
    }

    bringToFront() {
      return this.ask('show');
    }

    async updateEmulatedViewportSize() {
      const { width, height } = this._browserContext._options.viewport;
      const asked = this._page.emulatedSize().viewport;
      if (asked.width === width && asked.height === height) return;
      throw new Error(`A phone cannot be resized: this one shows ${width}x${height}. Choose another with iosSafari.phone or .orientation.`);
    }

    /**
     * @param {any} frame
     * @param {string} url
     * @param {string} [referrer]
     */
    async navigateFrame(frame, url, referrer) {
      this._browserContext.opened.add(new URL(url).origin);
      this._browserContext.lastUsed = this;
      const [base, ...fragment] = url.split('#');
      if (fragment.length && base === frame.url().split('#')[0]) {
        const world = await frame.mainContext();
        await world.evaluate((/** @type {string} */ to) => void (location.href = to), url);
        this._onFrameNavigatedWithinDocument(frame._id, url);
        return {};
      }
      const failed = new Promise((_, reject) => (this.#failNavigation = reject));
      this.#isAnswered = false;
      const navigation = await Promise.race([super.navigateFrame(frame, url, referrer), failed]);
      this.#failNavigation = undefined;
      // What has come in the page's place is Safari's own page for a load that failed.
      if (url.startsWith('http') && !this.#isAnswered) throw new Error(`The server did not answer at ${url}`);
      return navigation;
    }

    /**
     * @param {unknown} session
     * @param {{type: string, response: {status: number}}} event
     */
    _onResponseReceived(session, event) {
      this.#isAnswered ||= event.type === 'Document' && event.response.status > 0;
      super._onResponseReceived(session, event);
    }

    /**
     * The stock client waits for ever for a load that has failed.
     * @param {unknown} session
     * @param {{requestId: string, errorText: string}} event
     */
    _onLoadingFailed(session, event) {
      const sent = this._requestIdToRequestWillBeSentEvent.get(event.requestId);
      const request = this._requestIdToRequest.get(event.requestId)?.request;
      super._onLoadingFailed(session, event);
      const isTop = request ? request.isNavigationRequest() && !request.frame()?.parentFrame() : sent?.type === 'Document';
      // A load that moves to another process, or that a later one replaces, ends in the same way.
      if (isTop && !/cancelled|interrupted/i.test(event.errorText)) this.#failNavigation?.(new Error(event.errorText));
      if (isTop && /interrupted/i.test(event.errorText) && request?._existingResponse()) this.#failIfDownload(request._existingResponse());
    }

    /**
     * A new process whose load fails is dropped before it can say so. After a redirect another takes its place.
     * @param {{targetId: string}} event
     */
    _onTargetDestroyed(event) {
      const wasLoading = this._provisionalPage?._session.sessionId === event.targetId;
      const fail = this.#failNavigation;
      super._onTargetDestroyed(event);
      if (wasLoading) void pause(redirectMs).then(() => this._provisionalPage || fail?.(new Error('The load ended without an answer')));
    }

    /** @param {any} response */
    #failIfDownload(response) {
      const headers = /** @type {{name: string, value: string}[]} */ (response.headers());
      const isAttachment = headers.some(({ name, value }) => /^content-disposition$/i.test(name) && /^attachment/i.test(value));
      if (isAttachment) this.#failNavigation?.(new Error('Download is starting'));
    }

    /**
     * @param {unknown} session
     * @param {any} event
     */
    _onRequestWillBeSent(session, event) {
      if (event.request.url.startsWith('http')) this._browserContext.jar.noteRequest(event.request.url, event.type);
      super._onRequestWillBeSent(session, event);
    }

    /**
     * @param {{parentId?: string}} frame
     * @param {boolean} initial
     */
    _onFrameNavigated(frame, initial) {
      if (!initial && !frame.parentId) this.#loads++;
      super._onFrameNavigated(frame, initial);
    }

    _calculateBootstrapScript() {
      return `(${catchFileChoosers})(${JSON.stringify(fileChooserTag)});\n${super._calculateBootstrapScript()}`;
    }

    /** It is always on, since nothing could close the phone's own chooser. */
    async updateFileChooserInterception() {
      await this._page.safeNonStallingEvaluateInAllFrames(`(${catchFileChoosers})(${JSON.stringify(fileChooserTag)})`, 'main');
    }

    /**
     * Playwright hears of a dialog by a request from the page to 127.0.0.1. If Safari blocks that, the dialog is
     * dismissed, and a test that means to answer it must not go on as if it had.
     * @param {string} complaint
     */
    #failIfDialogIsBlocked(complaint) {
      if (!complaint?.includes(this._dialogHandler.endpoint) || !this._browserContext.awaitsDialog()) return;
      const why = "a page on HTTPS, or one whose content security policy has connect-src, cannot pass its dialogs to Playwright";
      void Promise.reject(new Error(`A dialog was dismissed unseen: on the phone, ${why}.`));
    }

    /** @param {any} event */
    _onConsoleMessage(event) {
      const [tag, field] = event.message.parameters ?? [];
      this.#failIfDialogIsBlocked(event.message.text);
      // A load that Safari refuses to begin has no request.
      if (event.message.source !== 'console-api' && /^Not allowed to (use restricted network port|load local)/.test(event.message.text)) {
        this.#failNavigation?.(new Error(event.message.text));
      }
      if (tag?.value !== fileChooserTag) return super._onConsoleMessage(event);
      const world = this._contextIdToContext.get(JSON.parse(field.objectId).injectedScriptId);
      void world
        ?.evaluateHandle((/** @type {string} */ key) => /** @type {any} */ (window)[Symbol.for(key)].field, fileChooserTag)
        .then((/** @type {unknown} */ handle) => this._page._onFileChooserOpened(handle), () => {});
    }

    /**
     * Playwright scrolls within the layout viewport, whose lower part the keyboard covers. A person would scroll
     * further, and put the keyboard away if that did not help.
     * @param {any} handle
     * @param {object} [rect]
     */
    async scrollRectIntoViewIfNeeded(handle, rect) {
      if (handle._frame.parentFrame()) {
        const scrolled = await super.scrollRectIntoViewIfNeeded(handle, rect);
        const box = scrolled === 'done' && (await this.getBoundingBox(handle));
        if (box) await this.ask('uncover', { x: box.x + box.width / 2, y: box.y + box.height / 2 });
        return scrolled;
      }
      const place = await handle.evaluateInUtility(placeForTouch, rect ?? null);
      if (place !== 'covered') return place;
      await this.ask('uncover', { x: 0, y: -1 });
      const after = await handle.evaluateInUtility(placeForTouch, rect ?? null);
      return after === 'covered' ? 'done' : after;
    }

    /**
     * @param {any} progress
     * @param {string} format
     * @param {object | undefined} documentRect
     * @param {{x: number, y: number, width: number, height: number} | undefined} viewportRect
     * @param {number | undefined} quality
     * @param {boolean} _fitsViewport
     * @param {'css' | 'device'} scale
     */
    async takeScreenshot(progress, format, documentRect, viewportRect, quality, _fitsViewport, scale) {
      if (format === 'webp') throw new Error('The phone takes screenshots as PNG or JPEG.');
      const rect = documentRect ?? viewportRect;
      const request = { rect, ofPage: !!documentRect, css: scale === 'css', jpeg: format === 'jpeg', quality };
      const { data } = await progress.race(this.ask('snapshot', request));
      return Buffer.from(data, 'base64');
    }

    /** Traces and videos get the whole screen, with its keyboard. */
    startScreencast() {
      const film = (this.#filming = {});
      const { phone } = this._browserContext;
      const { width: viewportWidth, height: viewportHeight } = phone.description.screen;
      void (async () => {
        for (let last = Buffer.alloc(0); this.#filming === film; await pause(frameMs)) {
          const buffer = await phone.screen().catch(() => last);
          if (this.#filming !== film || buffer.equals(last)) continue;
          last = buffer;
          await this._page.screencast.onScreencastFrame({ buffer, frameSwapWallTime: Date.now(), viewportWidth, viewportHeight });
        }
      })();
    }

    stopScreencast() {
      this.#filming = undefined;
    }

    async setBackgroundColor() {
      throw new Error("omitBackground does not work on the phone: Safari's inspector cannot make a page transparent.");
    }
  };
}

module.exports = { pageClass };
