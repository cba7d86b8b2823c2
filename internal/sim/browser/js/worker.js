// What a worker reads to tell that it is on an iPhone.
Reflect.defineProperty(Object.getPrototypeOf(navigator), "platform", { get: () => "iPhone" });
