package targets

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/textfile"
)

// The limits of one sitemap, from sitemaps.org. An index and all of its sitemaps get the same number of pages.
const (
	maxSitemapMB    = 50
	maxSitemapPages = 50_000
	maxSitemaps     = 1000
)

// Reader reads a list or a sitemap.
type Reader struct {
	Stdin  io.Reader
	Client *http.Client
}

// Read gives the targets in source, which is a file, a web address, or - for standard input.
func (r Reader) Read(ctx context.Context, source string) ([]string, error) {
	text, err := r.text(ctx, source)
	switch {
	case err != nil:
		return nil, err
	case isXML(text):
		return r.sitemap(ctx, source, text, map[string]bool{source: true})
	case isRemote(source):
		var pages []string
		for line := range strings.Lines(text) {
			line = Clean(comment.ReplaceAllString(line, ""))
			if line != "" {
				pages = append(pages, line)
			}
		}
		return resolveAll(source, pages)
	}
	return parseList(text, filepath.Dir(source))
}

func isXML(text string) bool {
	start, _, _ := strings.Cut(strings.TrimSpace(text), ">")
	return strings.HasPrefix(start, "<") && !certain.MatchString(start[1:])
}

func isRemote(source string) bool {
	return certain.MatchString(source) && !exists(source)
}

func (r Reader) text(ctx context.Context, source string) (string, error) {
	raw, err := r.open(ctx, source)
	if err != nil {
		return "", err
	}
	defer raw.Close()
	buffered := bufio.NewReader(raw)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return textfile.Decode(buffered, maxSitemapMB)
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return "", err
	}
	return textfile.Decode(unpacked, maxSitemapMB)
}

func (r Reader) open(ctx context.Context, source string) (io.ReadCloser, error) {
	if source == "-" {
		return io.NopCloser(r.Stdin), nil
	}
	if !isRemote(source) {
		return os.Open(source)
	}
	complete, err := address.Complete(source)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, complete, nil)
	if err != nil {
		return nil, err
	}
	response, err := r.Client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("the server answered HTTP %d", response.StatusCode), response.Body.Close())
	}
	return response.Body, nil
}

// sitemap gives the pages of a sitemap, or of all those in an index that are not in read.
func (r Reader) sitemap(ctx context.Context, source, text string, read map[string]bool) ([]string, error) {
	var listed struct {
		XMLName  xml.Name
		Pages    []string `xml:"url>loc"`
		Sitemaps []string `xml:"sitemap>loc"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err := decoder.Decode(&listed)
	if root := listed.XMLName.Local; root != "" && root != "urlset" && root != "sitemapindex" {
		return nil, fmt.Errorf("it starts with <%s>, and a sitemap starts with <urlset> or <sitemapindex>", root)
	}
	if err != nil {
		return nil, err
	}
	pages, err := resolveAll(source, listed.Pages)
	if err != nil {
		return nil, err
	}
	parts, err := resolveAll(source, listed.Sitemaps)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		if beside := filepath.Join(filepath.Dir(source), path.Base(part)); !isRemote(source) && exists(beside) {
			part = beside
		}
		if read[part] {
			continue
		}
		read[part] = true
		if len(read) > maxSitemaps || len(pages) > maxSitemapPages {
			break
		}
		var more []string
		if text, err = r.text(ctx, part); err == nil {
			more, err = r.sitemap(ctx, part, text, read)
		}
		if err != nil {
			return nil, fmt.Errorf("its part %s: %w", part, err)
		}
		pages = append(pages, more...)
	}
	if len(read) > maxSitemaps || len(pages) > maxSitemapPages {
		return nil, fmt.Errorf("it has over %d pages or %d parts; name one part", maxSitemapPages, maxSitemaps)
	}
	return pages, nil
}

// resolveAll makes web addresses of what a sitemap lists, which may never name a local file. A development server's
// sitemap has the addresses of the published site, and it is the development server that was asked for.
func resolveAll(source string, listed []string) ([]string, error) {
	base := &url.URL{}
	if complete, err := address.Complete(source); err == nil && isRemote(source) {
		if base, err = url.Parse(complete); err != nil {
			return nil, err
		}
	}
	_, local := address.LoopbackPort(base.String())
	var pages []string
	for _, entry := range listed {
		page, err := base.Parse(Clean(entry))
		if err != nil || page.Scheme != "http" && page.Scheme != "https" {
			return nil, fmt.Errorf("it lists %q, which is not an http or https address", entry)
		}
		if _, alsoLocal := address.LoopbackPort(page.String()); local && !alsoLocal {
			page.Scheme, page.Host = base.Scheme, base.Host
		}
		if page.Host == base.Host && page.User == nil {
			page.User = base.User
		}
		pages = append(pages, page.String())
	}
	return pages, nil
}
