package npm

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
)

// AdminLTE is a styled admin theme. Its package leaves the plugins folder to its build.
const AdminLTE = "admin-lte@3.2.0"

// plugins has, for each, the package that the theme depends on and then the folders that its build copies from there.
var plugins = map[string][]string{
	"bootstrap":                 {"bootstrap@4.6.1", "dist"},
	"bootstrap-colorpicker":     {"bootstrap-colorpicker@3.4.0", "dist"},
	"bootstrap-switch":          {"bootstrap-switch@3.3.4", "dist"},
	"bootstrap4-duallistbox":    {"bootstrap4-duallistbox@4.0.2", "dist"},
	"bs-custom-file-input":      {"bs-custom-file-input@1.3.4", "dist"},
	"bs-stepper":                {"bs-stepper@1.7.0", "dist"},
	"codemirror":                {"codemirror@5.65.1", "lib", "."},
	"daterangepicker":           {"daterangepicker@3.1.0", "."},
	"dropzone":                  {"dropzone@5.9.3", "dist"},
	"fontawesome-free":          {"@fortawesome/fontawesome-free@5.15.4", "."},
	"icheck-bootstrap":          {"icheck-bootstrap@3.0.1", "."},
	"inputmask":                 {"inputmask@5.0.7", "dist"},
	"jquery":                    {"jquery@3.6.0", "dist"},
	"jquery-validation":         {"jquery-validation@1.19.3", "dist"},
	"moment":                    {"moment@2.29.1", "min"},
	"select2":                   {"select2@4.0.13", "dist"},
	"select2-bootstrap4-theme":  {"@ttskch/select2-bootstrap4-theme@1.5.2", "dist"},
	"summernote":                {"summernote@0.8.20", "dist"},
	"tempusdominus-bootstrap-4": {"tempusdominus-bootstrap-4@5.39.0", "build"},
}

var pluginName = regexp.MustCompile(`"(?:\.\./)*plugins/([^/"]+)/`)

// FetchAdminLTE gives the theme's folder, with the plugins that one of its pages needs.
func FetchAdminLTE(ctx context.Context, page string) (string, error) {
	theme, err := Fetch(ctx, AdminLTE)
	if err != nil {
		return "", err
	}
	markup, err := os.ReadFile(filepath.Join(theme, page))
	for _, named := range pluginName.FindAllStringSubmatch(string(markup), -1) {
		if source := plugins[named[1]]; source != nil && err == nil {
			err = makeOnce(filepath.Join(theme, "plugins", named[1]), func(work string) error {
				return copyFrom(ctx, source[0], source[1:], work)
			})
		}
	}
	return theme, err
}

func copyFrom(ctx context.Context, spec string, folders []string, to string) error {
	from, err := Fetch(ctx, spec)
	for _, folder := range folders {
		if err == nil {
			err = os.CopyFS(to, os.DirFS(filepath.Join(from, folder)))
		}
	}
	return err
}
