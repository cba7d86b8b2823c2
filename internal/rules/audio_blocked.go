package rules

// A tap leads to `play()` on a sound, but so late that WebKit refuses it.
//
// Level: warning.
//
// Fix: Call `play()` on the same element in the tap's handler, and set its `src` later.
//
// Silent for: a sound with no tap, an element that a tap has played before, a video.
var _ = define(Rule{
	ID: "audio-blocked", Topic: IPhone, Rank: 314,
	Title: "A sound does not play",
	Why:   "Safari lets an element make sound only once a tap has played it. Chrome asks only that the page has been used.",
	At:    []Moment{InUse},
	Judge: func(v View) []Finding {
		return v.eachMishap("blockedSound", Warning,
			"Keep one audio element, call its play() in the tap's own handler, and give it the sound once that is ready.",
			"A tap on it calls play() after the tap is over, so Safari refuses with a NotAllowedError.")
	},
})
