package usage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/compat"
)

// survey reads files that are separated by " ‖ ".
func survey(safari compat.Version, language Language, files string) *Survey {
	var sources []Source
	for i, text := range strings.Split(files, " ‖ ") {
		sources = append(sources, Source{Language: language, Text: text, Name: fmt.Sprint("file", i), Whole: true})
	}
	return Read(safari, sources)
}

func summary(s *Survey) string {
	var found []string
	for _, f := range Findings(s) {
		found = append(found, strings.TrimSpace(string(f.Level)+" "+f.Feature))
	}
	return strings.Join(found, "; ")
}

func wantFindings(t *testing.T, language Language, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := summary(survey(compat.Oldest, language, text)); got != want {
			t.Errorf("%.300s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func wantNothing(t *testing.T, language Language, texts ...string) {
	t.Helper()
	for _, text := range texts {
		wantFindings(t, language, map[string]string{text: ""})
	}
}

func TestScriptsThatWouldThrow(t *testing.T) {
	const groupBy, idle = "error Object.groupBy", "error requestIdleCallback"
	wantFindings(t, Script, map[string]string{
		`Object.groupBy(a, f)`:                                                  groupBy,
		`button.onclick = () => Object["groupBy"](a, f)`:                        groupBy,
		"`${Object.groupBy(a, f)}`":                                             groupBy,
		`const {groupBy} = Object; groupBy(a, f)`:                               groupBy,
		`(0, Object.groupBy)(a, f)`:                                             groupBy,
		`_.groupBy = function () {} ‖ Object.groupBy(a, f)`:                     groupBy,
		`eval("Object.groupBy(a, f)")`:                                          groupBy,
		`try { Object.groupBy(a, f) } finally { done() }`:                       groupBy,
		`try { later(() => Object.groupBy(a, f)) } catch {}`:                    groupBy,
		`if (Array.from) Object.groupBy(a, f)`:                                  groupBy,
		`if (Object.groupBy) Object.groupBy(a); Object.groupBy(b)`:              groupBy,
		`function g() { Object.groupBy(a) } if (window.Iterator) g(); g()`:      groupBy,
		`try { Object.groupBy(a) } catch { old() } ‖ Object.groupBy(b)`:         groupBy,
		`wait = "requestIdleCallback" in self ? 9 : 0 ‖ requestIdleCallback(f)`: idle,
		`this.scheduler = s ‖ scheduler.postTask(f)`:                            "error scheduler",
		`requestIdleCallback(f)`:                                                idle,
		`window.requestIdleCallback(f)`:                                         idle,
		`if (requestIdleCallback) requestIdleCallback(f)`:                       idle,
		`const idle = self.requestIdleCallback; idle(f)`:                        idle,
		`(function (w) { w.requestIdleCallback(f) })(window)`:                   idle,
		`new URLPattern({})`:                                                    "error URLPattern",
		`x instanceof ToggleEvent`:                                              "error ToggleEvent",
		`class A extends window.Iterator {}`:                                    "error Iterator",
		`const {effectiveType} = navigator.connection`:                          "error Navigator.prototype.connection",
		`navigator.userAgentData.mobile`:                                        "error Navigator.prototype.userAgentData",
		`navigator.vibrate(9)`:                                                  "error Navigator.prototype.vibrate",
		`screen.orientation.lock("portrait")`:                                   "error ScreenOrientation.prototype.lock",
		`document.startViewTransition(f)`:                                       "error Document.prototype.startViewTransition",
		`document.body.requestFullscreen()`:                                     "error Element.prototype.requestFullscreen",
		`function f(menu) { menu.showPopover() }`:                               "error .showPopover()",
		`menu.showPopover()`:                                                    "error .showPopover()",
		`function f(a, b) { return a.union(b) }`:                                "error .union()",
		`const lib = {union() {}}, s = new Set(); s.union(t)`:                   "error Set.prototype.union",
		`new Map().keys().map(f)`:                                               "error Iterator.prototype.map",
		`Response.json({})`:                                                     "error Response.json",
		`new CustomElementRegistry()`:                                           "error new CustomElementRegistry()",
		`if (new URL(a).searchParams.size) f()`:                                 "error URLSearchParams.prototype.size",
		`addEventListener("scrollend", f)`:                                      "warning the scrollend event",
		`if (Object.groupBy) /[\p{L}--a]/v.test(s)`:                             "error " + compat.RegExpSets,
		`new RegExp("a", "v")`:                                                  "error " + compat.RegExpSets,
		`/(?i:a)b/`:                                                             "error " + compat.RegExpModifiers,
		`/(?<a>x)|(?<a>y)/`:                                                     "error " + compat.RegExpSameNames,
		`import a from "./a.json" with {type: "json"}`:                          "error " + compat.ImportAttributes,
		`{ using file = open() }`:                                               "error " + compat.Using + "; note",
		`Promise.withResolvers() ‖ Promise.withResolvers(); Promise.try(f)`:     "error Promise.withResolvers; error Promise.try",
	})
}

func TestUsesBehindAFeatureTest(t *testing.T) {
	wantNothing(t, Script,
		`if (Object.groupBy) Object.groupBy(a, f)`,
		`if (!Object.groupBy) old(); else Object.groupBy(a, f)`,
		`if (ready && typeof Object.groupBy === "function") { later(() => Object.groupBy(a, f)) }`,
		`Object.groupBy ? Object.groupBy(a, f) : old()`,
		`Object.groupBy !== void 0 && Object.groupBy(a, f)`,
		`null == Object.groupBy || Object.groupBy(a, f)`,
		`Object.groupBy?.(a, f) ?? old()`,
		`(Object.groupBy || old)(a, f)`,
		`if (Object.groupBy) Promise.withResolvers()`,
		`function f() { if (!document.startViewTransition) return g(); document.startViewTransition(g) }`,
		`function f() { if (calm || !document.startViewTransition) { g(); return } document.startViewTransition(g) }`,
		`for (const e of all) { if (!e.checkVisibility) continue; e.checkVisibility() }`,
		`if ("requestIdleCallback" in window) requestIdleCallback(f)`,
		`typeof requestIdleCallback < "u" ? requestIdleCallback(f) : f()`,
		`"undefined" != typeof URLPattern && new URLPattern({})`,
		`const idle = window.requestIdleCallback || setTimeout; idle(f)`,
		`const c = navigator.connection; if (c) c.effectiveType`,
		`navigator.userAgentData?.brands.some(f)`,
		`const has = "startViewTransition" in document; has && document.startViewTransition(f)`,
		`let has = false; has = !!document.startViewTransition; if (has) document.startViewTransition(f)`,
		`var has = !!window.URLPattern ‖ if (has) new URLPattern({})`,
		`const can = {pattern: "URLPattern" in self}; if (can.pattern) new URLPattern({})`,
		`const can = () => "URLPattern" in self; if (can()) new URLPattern({})`,
		`function can() { if (!window.URLPattern) return false; return true } if (can()) new URLPattern({})`,
		`function animate() { document.startViewTransition(f) } if (document.startViewTransition) animate()`,
		`function go() { navigation.back() } __name(go, "go"); const can = __name(() => !!window.navigation, "can"); if (can()) go()`,
		`function can() { try { new URLPattern({}); return true } catch { return false } } if (can()) new URLPattern({})`,
		`class A { go() { if (document.startViewTransition) this.fade() } fade() { document.startViewTransition(f) } }`,
		`if (HTMLElement.prototype.hasOwnProperty("popover")) menu.showPopover()`,
		`if (Object.prototype.hasOwnProperty.call(HTMLElement.prototype, "popover")) menu.showPopover()`,
		`if (isFunction(a.union)) a.union(b)`,
		`if (CSS.supports("selector(:popover-open)")) menu.showPopover()`,
		`if ("viewTransitionName" in document.body.style) document.startViewTransition(f)`,
		`if (document.fullscreenEnabled || document.webkitFullscreenEnabled) video.requestFullscreen()`,
		`if ("onscrollend" in window) addEventListener("scrollend", f)`,
		`try { groups = Object.groupBy(a, f) } catch { groups = old() }`,
	)
}

func TestPolyfillsAndLookalikes(t *testing.T) {
	wantNothing(t, Script,
		`Object.groupBy ??= function () {} ‖ Object.groupBy(a, f)`,
		`if (!window.requestIdleCallback) window.requestIdleCallback = f ‖ requestIdleCallback(g)`,
		`(function (root) { root.URLPattern = class {} })(this) ‖ new URLPattern({})`,
		`Object.defineProperty(Promise, "withResolvers", {value: f}); Promise.withResolvers()`,
		`Object.defineProperties(HTMLElement.prototype, {showPopover: {value: f}}); document.body.showPopover()`,
		`$({target: "Set", proto: true}, {union: f}) ‖ new Set().union(b)`,
		`function Highlight() {} ‖ new Highlight()`,
		`function f(navigation, scheduler) { navigation.go(); scheduler.run() }`,
		`function f(Object) { Object.groupBy(a) }`,
		`export function union() {} ‖ import * as sets from "./a.js"; sets.union(a, b)`,
		`class Range { union(other) {} } ‖ a.union(b)`,
		`["take", "drop"].forEach(name => lib[name] = f); a.take(1)`,
		`options.connection.open(); list.map(f).toArray; response.json(); Object.keys(a).map(f)`,
		`// Object.groupBy(a)`+"\n"+`log("Object.groupBy(a)", /URL.parse(a)/, a / b / v)`,
		`/[(?i:]\(?i:/; const seen = navigator.deviceMemory; menu.popover = "auto"`,
		`structuredClone(a); a.at(-1); a.findLast(f); a.toSorted(); /(?<=a)b/`,
	)
}

func TestWhatCannotBeToldIsANote(t *testing.T) {
	wantFindings(t, Script, map[string]string{
		`if (!("popover" in HTMLElement.prototype)) import("./polyfill.js") ‖ menu.showPopover()`:          "note .showPopover()",
		`export const can = !!window.URLPattern ‖ import {can} from "./a.js"; if (can) new URLPattern({})`: "note URLPattern",
		`try { a(); b(); Object.groupBy(c) } catch { complain() }`:                                         "note Object.groupBy",
		`function (`: "note",
	})
}

func TestStylesThatWouldBeLost(t *testing.T) {
	wantFindings(t, StyleSheet, map[string]string{
		`a { anchor-name: --a }`:                                    "warning anchor-name",
		`a{BACKDROP-FILTER:blur(2px)!important}`:                    "warning backdrop-filter",
		`a { color: light-dark(red, blue) }`:                        "warning light-dark()",
		`a { --ink: light-dark(red, blue) }`:                        "warning light-dark()",
		`a { color: red; color: light-dark(var(--a), blue) }`:       "warning light-dark()",
		`a { height: calc(2px + 1.5cap) }`:                          "warning the unit cap",
		`a { justify-content: safe center }`:                        "warning justify-content: safe",
		`@media print { @layer x { a { field-sizing: content } } }`: "warning field-sizing",
		`@supports (display: grid) { a { anchor-name: --a } }`:      "warning anchor-name",
		`@scope (.a) { p { color: red } }`:                          "warning @scope",
		`@container style(--a: 1) { p { color: red } }`:             "warning " + compat.StyleQuery,
		`.a { p:hover { color: red } }`:                             "warning " + compat.BareNesting,
		`a:not(:popover-open) { display: none }`:                    "warning :popover-open",
		`mark, ::target-text { color: red }`:                        "warning :target-text",
		`::target-text { color: red }`:                              "note :target-text",
		`h1 { text-wrap: balance }`:                                 "note text-wrap",
		`a { user-select: none }`:                                   "note user-select",
		`@starting-style { a { opacity: 0 } }`:                      "note @starting-style",
		`@media (scripting: none) { a { color: red } }`:             "note @media (scripting)",
	})
}

func TestStylesThatAreFine(t *testing.T) {
	wantNothing(t, StyleSheet,
		`@supports (anchor-name: --a) { a { anchor-name: --a; top: anchor(bottom) } }`,
		`@supports (display: grid) and (color: light-dark(red, red)) { a { color: light-dark(red, blue) } }`,
		`a { @supports selector(:popover-open) { &:popover-open { color: red } } }`,
		`@supports (-moz-appearance: none) { a { scrollbar-width: thin } }`,
		`a { anchor-name: --a } ‖ @supports not (anchor-name: --a) { a { position: relative } }`,
		`a { color: red; color: light-dark(red, blue) }`,
		`a { backdrop-filter: blur(2px); -webkit-backdrop-filter: blur(2px) }`,
		`a { anchor-name: none; field-sizing: initial; position-area: ; }`,
		`a:is(.open, :popover-open) { color: red }`,
		`.a { & p { color: red } .b { color: red } > p { color: red } }`,
		`/* anchor-name: --a */ a::after { content: "light-dark(a, b)"; background: url(a/cap.png) }`,
		`.anchor-name, #scope, [data-x=":state(a)"] { clip: rect(0, 0, 0, 0); cursor: pointer; filter: alpha(opacity=50) }`,
		`a:has(b) { height: 100dvh; color: color-mix(in srgb, red, blue); container-type: inline-size }`,
		`@font-face { font-width: 50% } @keyframes k { from { color: red } to { color: blue } }`,
		`a { color: red; ; } } { @ :`, strings.Repeat(".a{", 1e4), strings.Repeat("(", 1e4),
	)
}

func TestALaterSafariLacksLess(t *testing.T) {
	const text = `new Set().union(a); Object.groupBy(a); if (URL.canParse) new URLPattern({}); requestIdleCallback(f)`
	for safari, want := range map[compat.Version]string{
		compat.Oldest: "error Set.prototype.union; error Object.groupBy; error requestIdleCallback",
		17_00:         "error Object.groupBy; error URLPattern; error requestIdleCallback",
		26_00:         "error requestIdleCallback",
	} {
		if got := summary(survey(safari, Script, text)); got != want {
			t.Errorf("%s: got %s", safari, got)
		}
	}
}

func TestAFindingSaysWhereAndSinceWhen(t *testing.T) {
	const inline = "\"é\"; Object.groupBy(a)\r\n  Object.groupBy(b)"
	findings := Findings(Read(compat.Oldest, []Source{
		{Language: Script, Name: "a script", Text: inline, In: &Document{"a.html", strings.Repeat("\n", 9) + "<script>" + inline}},
		{Language: Script, Name: "b.js", Whole: true, Text: `eval("\nObject.groupBy(a)\n//# sourceURL=webpack://app/c.js")`},
		{Language: Handler, Name: "the onclick of #d", Text: "return Object.groupBy(a)"},
	}))
	const want = "[a.html:10:21 a.html:11:10 the onclick of #d] 4 17.4"
	if f := findings[0]; len(findings) != 1 || fmt.Sprint(f.Where, " ", f.Uses, " ", f.Since) != want || !strings.Contains(f.Message, "Safari 17.4") {
		t.Errorf("got %+v", findings)
	}
}

func TestAStyleThatNoElementHasIsNoWarning(t *testing.T) {
	s := survey(compat.Oldest, StyleSheet, `.a:hover > b::after, i[open] { &.c { anchor-name: --a } } .d { field-sizing: content; text-wrap: balance }`)
	const nested = ":is(.a:is(*) > b:is(*):is(*), i:is(*)).c"
	if got := strings.Join(s.Targets(), " | "); got != nested+" | .d" {
		t.Fatalf("the targets are %s", got)
	}
	s.Applied(map[string]string{nested: "#b", ".d": ""})
	if got := summary(s); got != "warning anchor-name; note field-sizing" || Findings(s)[0].Element != "#b" {
		t.Errorf("got %+v", Findings(s))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`const {a} = window; if (!a?.b) { for (x of y) try { new a.URLPattern } catch {} }`)
	f.Add(`@supports not (a: b) { a, & { top: anchor(b) } }`)
	f.Fuzz(func(_ *testing.T, text string) {
		for _, language := range []Language{Script, StyleSheet} {
			Findings(survey(compat.Oldest, language, text))
		}
	})
}
