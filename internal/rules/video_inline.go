package rules

// A video starts by itself, or has no controls when a script plays it, and lacks `playsinline`. This is predicted from its
// attributes.
//
// Level: warning.
//
// Fix: Add `playsinline`, and `muted` if it is to start by itself.
//
// Silent for: an ordinary player with `controls`, an attribute that is set just before playing.
var _ = define(Rule{
	ID: "video-inline", Topic: IPhone, Rank: 370,
	Title: "A video does not play in the page",
	Why:   "Without playsinline an iPhone plays a video only full screen, and never starts it by itself.",
	At:    []Moment{AtRest, InUse},
	Judge: videoInline,
})

func videoInline(v View) []Finding {
	const words = "Add the attribute playsinline, and muted if it is to start by itself."
	findings := v.eachMishap("playedVideo", Warning, words,
		"A script plays the video, which has no playsinline, so it takes the whole screen.")
	for _, video := range reading[[]culprit](v, "bareVideos") {
		remedy := fix{words, attributed(video.Box, map[string]string{"playsinline": ""})}
		findings = append(findings, v.blame(Warning, video, remedy, "The video has autoplay and no playsinline, so it does not start."))
	}
	return findings
}
