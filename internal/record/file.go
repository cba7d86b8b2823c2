package record

import (
	"errors"
	"fmt"
	"os"

	"github.com/iossafari/ios-safari/internal/base/outfile"
)

// A growingFile is whole after each piece, so a recording that is cut off keeps what it had.
type growingFile struct {
	*os.File
	size, limit int64
}

func startFile(kind outfile.Kind, path string, head []byte, limit int64) (*growingFile, error) {
	if err := kind.Write(path, head); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	return &growingFile{file, int64(len(head)), limit}, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("the file has reached its limit of %d MB", limit>>20)
}

// grow writes a piece over the last bytes of the file, which may be none.
func (f *growingFile) grow(piece []byte, over int) error {
	at := f.size - int64(over)
	if at+int64(len(piece)) > f.limit {
		return tooLarge(f.limit)
	}
	if _, err := f.WriteAt(piece, at); err != nil {
		return errors.Join(err, f.Truncate(at))
	}
	f.size = at + int64(len(piece))
	return nil
}
