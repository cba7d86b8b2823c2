// Package pages holds the pages that show each keyboard rule. The tests check them, and so does doctor --compare.
package pages

import "embed"

// Keyboard has RULE.broken.html and RULE.mended.html for each rule, in the folder keyboard, with what they load.
//
//go:embed keyboard
var Keyboard embed.FS
