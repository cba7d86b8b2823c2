// Package keyboard holds what is known about the iPhone's software keyboard, as pure logic with no I/O: the
// geometry of the screen and the viewport, the key layouts and typing plans.
package keyboard
