interface Size {
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

/** Where something starts and ends along one axis. */
interface Span {
  start: number;
  end: number;
}

interface Box {
  x: Span;
  y: Span;
}

type Axis = "x" | "y";

/** A view.Room. */
interface Room {
  small: Size & Point;
  large: Size;
  typing: Size;
  insets: Record<string, number>;
}

/** What the simulator starts the scripts with. The rooms are by orientation, and then by viewport-fit=cover. */
declare const phone: { rooms: Room[][]; standalone: boolean; widest: number; pixelRatio: number };

/** A shim.Features. */
type Features = Record<"properties" | "functions" | "values" | "atRules" | "selectors", string[] | null>;

/** A shim.Lacks. */
declare const $lacks: { unsupported: Features; removed: Features };

interface Window {
  webkit?: { messageHandlers: Record<"simulator" | "touchOver", { postMessage(message: string): Promise<unknown> }> };
  __simulator?: { interacting(): boolean };
}

/** What a frame tells the one above it about its focused field. Boxes are in the sender's layout viewport. */
interface FocusReport {
  kind: "focus" | "reveal" | "edit" | "blur";
  id: number;
  gesture?: boolean;
  fixed?: boolean;
  unseen?: boolean;
  keyless?: boolean;
  fontSize?: number;
  field?: object;
  before?: string;
  box?: Box;
  caret?: Box;
}
