package traffic

import "testing"

func TestGlobs(t *testing.T) {
	const site = "http://localhost:3000"
	for glob, paths := range map[string]struct{ matched, missed []string }{
		"**/api/users":            {[]string{"/api/users", "/v2/api/users?page=2"}, []string{"/api/users/1", "/api/users2"}},
		"**/api/*":                {[]string{"/api/a", "/api/a?next=/b"}, []string{"/api/a/b"}},
		"**/api/**":               {[]string{"/api/a/b"}, []string{"/apis"}},
		"**/a/**/b":               {[]string{"/a/b", "/a/x/y/b"}, []string{"/a/xb"}},
		"**/*.{png,jp*g}":         {[]string{"/a/b.png", "/c.jpeg"}, []string{"/bxpng", "/b.gif"}},
		"**/find?q=*":             {[]string{"/find?q=a"}, []string{"/find", "/findxq=a"}},
		"*api*":                   {[]string{"/v1/api/users"}, []string{"/app"}},
		" /api/users ":            {[]string{"/api/users"}, []string{"/v2/api/users"}},
		"api/users":               {[]string{"/v2/api/users"}, []string{"/myapi/users", "/?to=/api/users"}},
		"localhost:3000/a":        {[]string{"/a"}, []string{"/b"}},
		"HTTP://LocalHost:3000":   {[]string{"/"}, []string{"/a"}},
		"http://localhost:*/A(1)": {[]string{"/A(1)"}, []string{"/a(1)", "/A1"}},
		"**/café au lait":         {[]string{"/caf%C3%A9%20au%20lait"}, nil},
	} {
		pattern, err := CompileGlob(glob)
		if err != nil {
			t.Fatal(err)
		}
		for want, list := range map[bool][]string{true: paths.matched, false: paths.missed} {
			for _, path := range list {
				if pattern.MatchString(site+path) != want {
					t.Errorf("%s, as %s, matching %s should be %t", glob, pattern, path, want)
				}
			}
		}
	}
}
