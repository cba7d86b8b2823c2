package js

import (
	"fmt"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/bundle"
)

const emulationEntry = "emulation/main.js"

// Emulate is the script that gives a document the imitations of emulation/main.js, in place of any that it has.
func Emulate(values []byte) string {
	const key = `Symbol.for("ios-safari emulation")`
	return fmt.Sprintf(`;(window[%s] ??= (() => {%s; return emulation.apply})())(%s);`, key, emulationBundle(), values)
}

var emulationBundle = sync.OnceValue(func() string {
	script, err := bundle.Script(modules, emulationEntry, "emulation")
	if err != nil {
		panic(err) // the sources are embedded, and a test builds them
	}
	return script
})
