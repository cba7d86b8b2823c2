package js

// Command is a function of the scripts that the host can call. It takes the call's arguments and, if the call has a
// target, the element.
type Command struct{ module, name string }

// declared is every command. The bundles are built from it, so one that no module exports does not bundle.
var declared []Command

func declare(module, name string) Command {
	declared = append(declared, Command{module, name})
	return Command{module, name}
}

// The document and its frames.
var (
	Viewport       = declare("dom/geometry.js", "viewport")
	UniqueSelector = declare("dom/selector.js", "uniqueSelector")
	Identify       = declare("dom/frames.js", "identify")
	Reintroduce    = declare("dom/frames.js", "reintroduce")
	ChildFrames    = declare("dom/frames.js", "childFrames")
	FrameInside    = declare("dom/frames.js", "frameInside")
	PlaceFrame     = declare("dom/frames.js", "placeFrame")
)

// The tab.
var (
	Configure        = declare("tab/settings.js", "configure")
	ZoneNamed        = declare("tab/emulated.js", "zoneNamed")
	Preferences      = declare("tab/emulated.js", "preferences")
	HasServiceWorker = declare("tab/emulated.js", "hasServiceWorker")
	TellShown        = declare("tab/shown.js", "tellShown")
	Run              = declare("tab/run.js", "run")
	Whereabouts      = declare("tab/location.js", "whereabouts")
	IsSameDocument   = declare("tab/location.js", "isSameDocument")
	FirstWords       = declare("tab/location.js", "firstWords")
	GoInHistory      = declare("tab/location.js", "goInHistory")
	ShowAddress      = declare("tab/location.js", "showAddress")
	Leave            = declare("runtime/presence.js", "leave")
)

// Finding and reading elements.
var (
	Query          = declare("find/query.js", "query")
	InspectMatches = declare("find/conditions.js", "inspectMatches")
	PageShowsText  = declare("find/conditions.js", "pageShowsText")
	CanBeSeen      = declare("dom/sight.js", "canBeSeen")
	Locate         = declare("find/select.js", "locate")
	Snapshot       = declare("outline/snapshot.js", "snapshot")
	BeginWatch     = declare("outline/watch.js", "beginWatch")
	WatchedChanges = declare("outline/watch.js", "watchedChanges")
	ChangesSince   = declare("outline/looks.js", "changesSinceLook")
)

// Touches, keys and the focus.
var (
	Aim                   = declare("input/aim.js", "aim")
	AimThrough            = declare("input/aim.js", "aimThrough")
	AimAtPoint            = declare("input/aim.js", "aimAtPoint")
	ScrollElementIntoView = declare("input/scroll.js", "scrollElementIntoView")
	Fill                  = declare("input/fill.js", "fill")
	ConfirmFill           = declare("input/fill.js", "confirmFill")
	AwaitKeyboard         = declare("input/focus.js", "awaitKeyboard")
	Focused               = declare("input/focus.js", "focused")
	InertPoint            = declare("input/focus.js", "inertPoint")
	Blur                  = declare("input/focus.js", "blur")
	StartTyping           = declare("input/typing.js", "startTyping")
	InsertKeyless         = declare("input/typing.js", "insertKeyless")
	AllowKey              = declare("input/typing.js", "allowKey")
	EndTyping             = declare("input/typing.js", "endTyping")
)

// Pictures of the page.
var (
	Painted      = declare("screen/painted.js", "painted")
	ScreenShape  = declare("screen/capture.js", "screenShape")
	DrawnBox     = declare("screen/capture.js", "drawnBox")
	DocumentBox  = declare("screen/capture.js", "documentBox")
	PutVeilOn    = declare("screen/veil.js", "putVeilOn")
	LiftVeil     = declare("screen/veil.js", "liftVeilWithMarker")
	DrawMarker   = declare("screen/marker.js", "drawMarker")
	RemoveMarker = declare("screen/marker.js", "removeMarker")
)

// The check.
var (
	ListFields     = declare("check/fields.js", "listFields")
	FirstField     = declare("check/fields.js", "firstField")
	AwaitFields    = declare("check/fields.js", "awaitFields")
	BeginOpening   = declare("check/opening.js", "beginOpening")
	AfterOpening   = declare("check/opening.js", "afterOpening")
	AfterSteps     = declare("check/opening.js", "afterSteps")
	Layers         = declare("check/scene.js", "layers")
	BeginCheck     = declare("check/session.js", "beginCheck")
	RereadBefore   = declare("check/session.js", "rereadBefore")
	ObserveCheck   = declare("check/session.js", "observeCheck")
	EndCheck       = declare("check/session.js", "endCheck")
	ZoomBack       = declare("check/zoom.js", "zoomBack")
	AfterClosing   = declare("check/session.js", "afterClosing")
	StopChecking   = declare("check/state.js", "stopChecking")
	ForgetRequests = declare("check/state.js", "forgetRequests")
	ReadDrawing    = declare("check/drawing.js", "readDrawing")
	ScrollThrough  = declare("check/drawing.js", "scrollThrough")
	ScrollBack     = declare("check/drawing.js", "scrollBack")
	ScrollToStop   = declare("check/drawing.js", "scrollToStop")
	StartWriting   = declare("check/writing.js", "startWriting")
	DrawLines      = declare("check/writing.js", "drawLines")
	AddLines       = declare("check/writing.js", "addLines")
	GripPoint      = declare("check/moving.js", "gripPoint")
	MovePage       = declare("check/moving.js", "movePage")
	BeforeNext     = declare("check/moving.js", "beforeNext")
	AfterNext      = declare("check/moving.js", "afterNext")
	ListControls   = declare("check/explore.js", "listControls")
)

// Keeping the check from doing harm.
var (
	CloseSeal          = declare("seal/seal.js", "closeSeal")
	ReleaseSeal        = declare("seal/seal.js", "releaseSeal")
	AwaitSaving        = declare("seal/saving.js", "awaitSaving")
	DescribeContent    = declare("check/keeping.js", "describeContent")
	BeginEditing       = declare("check/keeping.js", "beginEditing")
	PutTextBack        = declare("check/keeping.js", "putTextBack")
	DrainSaving        = declare("check/keeping.js", "drainSaving")
	SummarizeStorage   = declare("check/stored.js", "summarizeStorage")
	DropServiceWorkers = declare("check/stored.js", "dropServiceWorkers")
	DropChanges        = declare("check/stored.js", "dropChanges")
)

// Getting to a page.
var (
	ListLinks      = declare("visit/links.js", "listLinks")
	TakeAddress    = declare("visit/storage.js", "takeAddress")
	ReadStorage    = declare("visit/storage.js", "readStorage")
	UseStorageArea = declare("visit/storage.js", "useStorageArea")
	WriteStorage   = declare("visit/storage.js", "writeStorage")
)

// The audits.
var (
	LoadAxe    = declare("audit/axe.js", "loadAxe")
	RunAxePart = declare("audit/axe.js", "runAxePart")
	FinishAxe  = declare("audit/axe.js", "finishAxe")
	ReactTree  = declare("audit/react.js", "reactTree")
	Renders    = declare("audit/renders.js", "reactRenders")
	Vitals     = declare("audit/vitals.js", "vitals")
)

// What an older Safari lacks.
var (
	ListCode     = declare("compat/code.js", "listCode")
	FirstMatches = declare("compat/code.js", "firstMatches")
)

// Finding where a fault was written.
var (
	FindOrigins = declare("check/origins.js", "findOrigins")
	FetchText   = declare("check/origins.js", "fetchText")
)

// Trying a patch.
var (
	ApplyPatch  = declare("check/patching.js", "applyPatch")
	RemovePatch = declare("check/patching.js", "removePatch")
	ShowsTarget = declare("check/patching.js", "showsTarget")
)

// The layout rules.
var (
	AuditLayout    = declare("check/layout/audit.js", "auditLayout")
	PoseForPicture = declare("check/layout/audit.js", "poseForPicture")
	EndPose        = declare("check/layout/audit.js", "endPose")
)
