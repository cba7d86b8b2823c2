package simulator

import (
	"io"
	"net/http"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// withSheets is a page, and style sheets by their paths.
func withSheets(markup string, sheets map[string]string) http.Handler {
	site := http.NewServeMux()
	site.Handle("/", HTMLPage(markup))
	for path, css := range sheets {
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/css")
			_, _ = io.WriteString(w, css)
		})
	}
	return site
}
