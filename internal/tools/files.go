package tools

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/downloads"
)

// maxUploadBytes bounds the files of one upload, which are held in the page's memory.
const maxUploadBytes = 50 << 20

func uploadTool() Tool {
	return define(Tool{
		Name: "upload", Effect: Acts,
		Description: "Give files (50 MiB in all) to a file field, its label or the button that opens it, and return what changed.",
		Details: "The field may be hidden. A button is really tapped. Files that the field's accept or multiple attribute rules out " +
			"are refused, and an empty list empties the field.",
	}, tabHandler(upload))
}

type uploadArgs struct {
	onElement
	Paths []string `json:"paths" required:"true" max:"100" doc:"Files on this machine."`
	onPage
}

type uploadedFile struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Bytes int    `json:"bytes"`
}

func upload(ctx context.Context, c *call, tab *page.Tab, args uploadArgs) (any, error) {
	files, listed, room := []page.File{}, []uploadedFile{}, maxUploadBytes
	for _, path := range args.Paths {
		file, err := readUpload(c.path(path), room)
		if err != nil {
			return nil, err
		}
		room -= len(file.Content)
		files, listed = append(files, file), append(listed, uploadedFile{file.Name, file.Type, len(file.Content)})
	}
	return c.act(ctx, tab, func() (any, error) {
		field, err := tab.Forms.Upload(ctx, args.target(), files, func(opener page.Target) error {
			_, err := c.hands.Finger.TapElement(ctx, tab, opener, true)
			return err
		})
		return map[string]any{"field": field, "uploaded": listed}, err
	})
}

func readUpload(path string, room int) (page.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return page.File{}, err
	case !info.Mode().IsRegular():
		return page.File{}, fmt.Errorf("%s is a folder, a pipe or a device: name each file", path)
	case info.Size() > int64(room):
		return page.File{}, fmt.Errorf("with %s the files come to more than %d MiB, which is the most for one upload",
			path, maxUploadBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return page.File{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(room)))
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return page.File{Name: info.Name(), Type: kind, Modified: info.ModTime().UnixMilli(), Content: content}, err
}

func downloadsTool() Tool {
	return define(Tool{
		Name: "downloads", Effect: Reads, writes: true,
		Description: "Wait for the downloads under way, and list all as {url, name, path, bytes}.",
		Details: "They are saved in the state folder under safe names, and none replaces another. " +
			"One that failed has an error and no path. " +
			"A file can have 256 MiB on sim, and 50 MiB on the other devices, where the page fetches it again.",
	}, listDownloads)
}

type downloadsArgs struct {
	waiting
	sized
}

func listDownloads(ctx context.Context, c *call, args downloadsArgs) (any, error) {
	collector, spec := c.phone.Downloads, c.keeper.Spec
	patience := deadline.Share(ctx, 0.9, cmp.Or(args.Timeout.duration(), spec.Load))
	// A tab that has just opened tells of its download only once the server has answered.
	grace := time.Now().Add(min(patience, spec.Grace()))
	var underWay []string
	err := deadline.Poll(ctx, spec.Quiet, func() (done bool, err error) {
		underWay, err = collector.Collect(ctx, patience)
		return len(underWay)+len(collector.Ended()) > collector.Listed || time.Now().After(grace), err
	})
	if err != nil {
		return nil, err
	}
	if len(underWay) > 0 {
		return nil, fmt.Errorf("%d downloads are still under way after %s, such as %.200s: call again to go on waiting",
			len(underWay), patience.Round(time.Second/10), underWay[0])
	}
	c.phone.Tabs.AwaitClosing(ctx)
	ended := collector.Ended()
	shown, err := newestThatFit(c, ended, len(ended))
	if err != nil {
		return nil, err
	}
	if len(shown) < len(ended) {
		c.remarks = append(c.remarks, fmt.Sprintf("These are the last %d of %d downloads: raise max_chars for all.",
			len(shown), len(ended)))
	}
	result, err := jsonResult(shown, nil)
	result.Problems = slices.ContainsFunc(ended[collector.Listed:], func(d downloads.Download) bool { return d.Error != "" })
	collector.Listed = len(ended)
	return result, err
}
