package chromium

import (
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
)

// served gives a file:// address one on loopback, since Ubuntu's chromium is a snap and cannot see our temporary folder.
func (b *Browser) served(address string) string {
	file, local := strings.CutPrefix(address, "file://")
	if !local {
		return address
	}
	end := strings.IndexAny(file+"#", "?#")
	folder, name := path.Split(file[:end])
	if b.folders[folder] == "" {
		files := http.NewServeMux()
		files.Handle("/", http.FileServer(http.Dir(folder)))
		files.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		server := httptest.NewServer(files)
		b.T.Cleanup(server.Close)
		b.folders[folder] = server.URL
	}
	return b.folders[folder] + "/" + name + file[end:]
}
