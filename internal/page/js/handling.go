package js

// Dragging, the caret and the phone's pickers.
var (
	DropPoint      = declare("input/grip.js", "dropPoint")
	CaretToEnd     = declare("input/focus.js", "caretToEnd")
	SelectAll      = declare("input/focus.js", "selectAll")
	EditText       = declare("input/caret.js", "editText")
	ShownPicker    = declare("input/pickers.js", "shownPicker")
	ChooseFromMenu = declare("input/pickers.js", "chooseFromMenu")
	ClosePicker    = declare("dom/picker.js", "closePicker")
)

// Files on their way into a page, and out of it.
var (
	BeginUpload          = declare("files/upload.js", "beginUpload")
	BeginUploadToChooser = declare("files/upload.js", "beginUploadToChooser")
	AddToUpload          = declare("files/upload.js", "addToUpload")
	FinishUpload         = declare("files/upload.js", "finishUpload")
	FetchDownload        = declare("files/download.js", "fetchDownload")
	ReadDownload         = declare("files/download.js", "readDownload")
)
