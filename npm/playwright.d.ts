import type * as base from '@playwright/test';

export * from '@playwright/test';

/** The settings of a project on the phone: `use: { iosSafari: {…} }`. */
export interface IosSafariOptions {
  /** What runs. The default is `sim`, the simulated phone. */
  device?: 'sim' | 'sim-vm' | 'ios' | 'iphone';
  /** The simulator's handset, such as `iphone-se`. */
  phone?: string;
  /** The version of Safari that the simulator follows, such as `18`. */
  safari?: string | number;
  orientation?: 'portrait' | 'landscape';
  /** Check every screen on which a test types. An object is also the defaults of `toPassIPhoneCheck`. */
  check?: boolean | CheckOptions;
  /** How `fill` puts text in: key by key, which is the default, or at once with the keyboard up, which is quicker. */
  fill?: 'keys' | 'paste';
  /**
   * Use the shared phone, or the one of this name, as it stands. Tests then do not start clean, and need one worker.
   * An `iphone` can be used only so.
   */
  shared?: boolean | string;
  /** Further flags of the phone, such as `--allow-hosts=localhost`. */
  args?: string[];
}

export interface CheckOptions {
  /** Check only the fields that this matches or holds. It is one of ios-safari's selectors, such as CSS or `label=Email`. */
  selector?: string;
  /** Rules to leave out. */
  ignore?: string[];
  /** The least level that fails. The default is `warning`. */
  failOn?: 'error' | 'warning';
  /** Fail only on findings that are not in this file, named from the config's folder. `--update-snapshots` writes it. */
  baseline?: string;
  /** The screen's name in the baseline. The default is the test's title. */
  name?: string;
  /** Globs of the requests to let out while the check types, such as a search by POST. */
  allowRequest?: string[];
  /** One tap and one key for each field. */
  quick?: boolean;
  /** Whether to try patches in the page. The default is true. */
  fixes?: boolean;
  /** How many milliseconds the check may add to the test's timeout. The default is five minutes. */
  timeout?: number;
}

export interface ToolResult<Value = any> {
  /** The result's JSON, or its text for a log or an outline. */
  value: Value;
  /** What must be said beside it. */
  notice: string;
  /** A PNG, from a tool that takes one. */
  picture?: Buffer;
  /** Whether a check found some. */
  problems: boolean;
}

/** The phone that `page` is on. A test that uses it is skipped in other projects. */
export interface Phone {
  /** For `ios-safari view --name`. */
  name: string;
  device: string;
  /** In points. */
  screen: { width: number; height: number };
  /** Calls one of ios-safari's tools, such as `keyboard_state` or `gesture`. It throws if the tool fails. */
  call<Value = any>(tool: string, args?: object): Promise<ToolResult<Value>>;
}

declare module '@playwright/test' {
  interface PlaywrightWorkerOptions {
    /** Puts the project on the phone. `false` keeps it on its own browser. */
    iosSafari: IosSafariOptions | false | undefined;
  }
}

export declare const test: base.TestType<
  base.PlaywrightTestArgs & base.PlaywrightTestOptions & { phone: Phone },
  base.PlaywrightWorkerArgs & base.PlaywrightWorkerOptions
>;

export declare const expect: base.Expect<{
  /**
   * Checks what the iOS keyboard breaks on the screen as it stands, and leaves the screen as it was. In a project that
   * is not on the phone it passes, with an annotation that says that it was skipped.
   */
  toPassIPhoneCheck(this: base.ExpectMatcherState, page: base.Page, options?: CheckOptions): Promise<base.MatcherReturnType>;
}>;
