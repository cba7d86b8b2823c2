package mcpserver

import (
	"bytes"
	"encoding/base64"
	"image/jpeg"
	"image/png"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxResultBytes leaves room for quoting within the megabyte past which some clients refuse a result.
const maxResultBytes = 950_000

// pictureWithin sends a PNG that is too large, as a photograph's is, as a JPEG. It keeps its pixels, which the text counts.
func pictureWithin(room int, data []byte) (mcp.ImageContent, error) {
	fits := func(data []byte) bool { return base64.StdEncoding.EncodedLen(len(data)) <= room }
	if fits(data) {
		return mcp.NewImageContent(base64.StdEncoding.EncodeToString(data), "image/png"), nil
	}
	picture, err := png.Decode(bytes.NewReader(data))
	for quality := 85; err == nil && quality > 0 && !fits(data); quality /= 2 {
		var out bytes.Buffer
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality})
		data = out.Bytes()
	}
	return mcp.NewImageContent(base64.StdEncoding.EncodeToString(data), "image/jpeg"), err
}
