package usage

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A path names one of Safari's objects as compat's table does. An instance goes by its prototype, and "" is not known.
const (
	window   = "window"
	element  = "HTMLElement.prototype"
	iterator = "Iterator.prototype"
)

// instances says what the well-known properties hold.
var instances = map[string]string{
	"self": window, "globalThis": window, "global": window,
	"document": "Document.prototype", "navigator": "Navigator.prototype", "screen": "Screen.prototype",
	"performance": "Performance.prototype", "customElements": "CustomElementRegistry.prototype",
	"Document.prototype.body": element, "Document.prototype.documentElement": element,
	"Screen.prototype.orientation": "ScreenOrientation.prototype", "URL.prototype.searchParams": "URLSearchParams.prototype",
	"Navigator.prototype.storage": "StorageManager.prototype", "Navigator.prototype.mediaDevices": "MediaDevices.prototype",
}

// results says what the well-known calls return.
var results = map[string]string{
	"Document.prototype.querySelector": element, "Document.prototype.getElementById": element, "Document.prototype.createElement": element,
	"Document.prototype.querySelectorAll": "NodeList.prototype",
}

// iterables have keys, values and entries that return an iterator.
var iterables = []string{"Array", "Map", "Set", "NodeList", "URLSearchParams", "FormData", "Headers"}

func join(owner, name string) string {
	if owner == window {
		return name
	}
	return owner + "." + name
}

// onlyValue is what a name holds, if it is given a value in one place only.
func (p *program) onlyValue(k key) js.IExpr {
	if values := p.bound[k]; len(values) == 1 {
		return values[0]
	}
	return nil
}

func (p *program) pathOf(e js.IExpr) string {
	e = bare(e)
	path, known := p.paths[e]
	if !known {
		p.paths[e] = "" // for a variable that is defined by itself
		path = p.findPath(e)
		if instance, found := instances[path]; found {
			path = instance
		}
		p.paths[e] = path
	}
	return path
}

func (p *program) findPath(e js.IExpr) string {
	if m, ok := memberOf(e); ok {
		if owner := p.pathOf(m.object); owner != "" && strings.Count(owner, ".") < 3 {
			return join(owner, string(m.name))
		}
	}
	switch e := e.(type) {
	case *js.Var:
		k, _ := p.keyOf(e)
		if name, global := k.(string); global && p.bound[k] == nil && !p.globals[declared(e)] {
			return name
		}
		return p.pathOf(p.onlyValue(k))
	case *js.ArrayExpr:
		return "Array.prototype"
	case *js.NewExpr:
		if class := p.pathOf(e.X); class != "" {
			return class + ".prototype"
		}
	case *js.CondExpr:
		// typeof window !== "undefined" ? window : this
		if p.pathOf(e.X) == window || p.pathOf(e.Y) == window {
			return window
		}
	case *js.CallExpr:
		callee := p.pathOf(e.X)
		class, method, _ := strings.Cut(callee, ".prototype.")
		if slices.Contains(iterables, class) && (method == "keys" || method == "values" || method == "entries") {
			return iterator
		}
		return results[callee]
	}
	return ""
}
