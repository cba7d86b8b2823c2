// Package looks makes a page look as it does on an iPhone: free fonts in place of Apple's, and iOS's controls.
package looks

import (
	_ "embed"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Controls is a user style sheet for every frame.
//
//go:embed controls.css
var Controls string

// SystemFont is the family that system-ui stands for.
const SystemFont = "SF Pro"

// FoldersVariable lists folders of fonts beyond the system's, as the Nix package has.
const FoldersVariable = "IOS_SAFARI_FONT_FOLDERS"

// standIns gives each free family the families of an iPhone that it is drawn for. Liberation has the very metrics of
// Helvetica, Times and Courier, and DejaVu Sans Mono those of Menlo. The others only come near.
// A character that the chosen family lacks comes from the first here that has it.
var standIns = []struct {
	free   string
	apples []string
}{
	{"Inter", []string{
		SystemFont, "-apple-system", "system-ui", "BlinkMacSystemFont", "ui-sans-serif", "ui-rounded", "Avenir", "Avenir Next",
	}},
	{"Liberation Sans", []string{"sans-serif", "sans", "Helvetica", "Helvetica Neue", "HelveticaNeue", "Arial", "Futura", "Gill Sans"}},
	{"Liberation Serif", []string{"serif", "Times", "Times New Roman", "Baskerville", "Didot", "Hoefler Text"}},
	{"Liberation Mono", []string{"monospace", "Courier", "Courier New"}},
	{"Noto Sans", []string{"Trebuchet MS", "Optima"}},
	{"Noto Serif", []string{"ui-serif", "Georgia", "Palatino", "Charter", "Iowan Old Style"}},
	{"Noto Sans CJK JP", []string{"Hiragino Sans", "Hiragino Kaku Gothic ProN"}},
	{"Noto Serif CJK JP", []string{"Hiragino Mincho ProN"}},
	{"Noto Sans CJK SC", []string{"PingFang SC"}},
	{"Noto Sans CJK TC", []string{"PingFang TC", "PingFang HK"}},
	{"Noto Sans CJK KR", []string{"Apple SD Gothic Neo"}},
	{"Noto Sans Thai", []string{"Thonburi"}},
	{"Noto Sans Devanagari", []string{"Kohinoor Devanagari"}},
	{"Noto Sans Arabic", []string{"Geeza Pro"}},
	{"Noto Sans Hebrew", []string{"Arial Hebrew"}},
	{"DejaVu Sans", []string{"Verdana"}},
	{"DejaVu Sans Mono", []string{"ui-monospace", "Menlo"}},
	{"Noto Color Emoji", []string{"emoji", "Apple Color Emoji"}},
}

// WriteFontConfig writes a fontconfig file into dir, and gives its path. It reads none of the machine's own settings,
// and admits only the fonts above, so text wraps alike on every machine.
func WriteFontConfig(dir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, "fonts.conf"))
	if err != nil {
		return "", err
	}
	folders := slices.Concat([]string{"/usr/share/fonts"}, filepath.SplitList(os.Getenv(FoldersVariable)))
	return path, os.WriteFile(path, []byte(fontConfig(folders)), 0o600)
}

func fontConfig(folders []string) string {
	var c strings.Builder
	c.WriteString("<?xml version=\"1.0\"?>\n<fontconfig>\n")
	for _, folder := range folders {
		fmt.Fprintf(&c, "<dir>%s</dir>\n", html.EscapeString(folder))
	}
	c.WriteString(`<cachedir>/var/cache/fontconfig</cachedir><cachedir prefix="xdg">fontconfig</cachedir>
<selectfont>
  <rejectfont><glob>*.*tf</glob><glob>*.*tc</glob><glob>*.pf?</glob><glob>*.t1</glob><glob>*.gz</glob><glob>*.woff*</glob></rejectfont>
  <acceptfont>
    <glob>*/Inter-*</glob><glob>*/Inter.ttc</glob><glob>*/Noto*</glob><glob>*/Liberation*</glob>
    <glob>*/DejaVuSans.ttf</glob><glob>*/DejaVuSans-Bold.ttf</glob><glob>*/DejaVuSansMono.ttf</glob><glob>*/DejaVuSansMono-Bold.ttf</glob>
  </acceptfont>
</selectfont>
`)
	// No iPhone has the free families, so a page that names one falls through to its next choice.
	for _, family := range standIns {
		rename(&c, family.free, "absent")
	}
	for _, family := range standIns {
		for _, apple := range family.apples {
			rename(&c, apple, family.free)
		}
	}
	// On a machine that lacks Inter, the system's font must still not be Times.
	c.WriteString(`<alias binding="same"><family>Inter</family><accept><family>Liberation Sans</family></accept></alias>` + "\n")
	c.WriteString(`<match><edit name="family" mode="append_last" binding="weak">`)
	for _, family := range standIns {
		fmt.Fprintf(&c, "<string>%s</string>", family.free)
	}
	c.WriteString("</edit></match>\n</fontconfig>\n")
	return c.String()
}

func rename(c *strings.Builder, from, to string) {
	fmt.Fprintf(c, `<match><test name="family"><string>%s</string></test>`, from)
	fmt.Fprintf(c, `<edit name="family" mode="assign" binding="strong"><string>%s</string></edit></match>`+"\n", to)
}
