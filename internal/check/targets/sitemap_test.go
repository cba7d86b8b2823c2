package targets

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestSitemaps(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(`<urlset><url><loc>https://shop.test/cart</loc></url></urlset>`))
	_ = packer.Close()
	dir := folderWith(t, map[string]string{
		"index.xml": `<?xml version="1.0" encoding="UTF-8"?><sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
			<sitemap><loc>https://shop.test/one.xml</loc></sitemap><sitemap><loc>https://shop.test/two.xml.gz</loc></sitemap>
			<sitemap><loc>https://shop.test/index.xml</loc></sitemap></sitemapindex>`,
		"one.xml": "\ufeff" + `<urlset xmlns:image="i"><url><loc>
			https://shop.test/?a=1&amp;b=2 </loc><image:image><image:loc>https://shop.test/a.png</image:loc></image:image></url></urlset>`,
		"two.xml.gz": packed.String(),
		"plain.txt":  "# pages\r\nhttps://shop.test/help\r\n",
		"page.xml":   "<!doctype html><html><body><p>Not found<br></body></html>",
		"cut.xml":    "<urlset>\n<url><loc>https://shop.test/",
		"file.xml":   "<urlset><url><loc>file:///etc/hostname</loc></url></urlset>",
	})
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	for source, want := range map[string]string{
		filepath.Join(dir, "index.xml"): "https://shop.test/?a=1&b=2 https://shop.test/cart",
		server.URL + "/index.xml":       "HERE/?a=1&b=2 HERE/cart",
		server.URL + "/plain.txt":       "HERE/help",
		server.URL + "/absent.xml":      "the server answered HTTP 404",
		server.URL + "/page.xml":        "it starts with <html>, and a sitemap starts with <urlset> or <sitemapindex>",
		server.URL + "/cut.xml":         "XML syntax error on line 2: unexpected EOF",
		server.URL + "/file.xml":        `it lists "file:///etc/hostname", which is not an http or https address`,
	} {
		pages, err := Reader{Client: server.Client()}.Read(t.Context(), source)
		got := strings.ReplaceAll(strings.Join(pages, " "), server.URL, "HERE")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", source, got, want)
		}
	}
}
