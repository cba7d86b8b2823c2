package browser

import (
	"log"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
)

// paintingEnvironment asks for Mesa's software OpenGL or for none, so that no picture depends on a graphics card.
func paintingEnvironment(composite bool) map[string]string {
	gl, off := "", "0"
	if !composite {
		gl, off = "disable", "1"
	}
	return map[string]string{
		"GDK_GL": gl, "WEBKIT_DISABLE_COMPOSITING_MODE": off, "WEBKIT_DISABLE_DMABUF_RENDERER": off,
		"WEBKIT_FORCE_COMPOSITING_MODE": "0", "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
		"WEBKIT_DMABUF_RENDERER_FORCE_SHM": "1", "LIBGL_ALWAYS_SOFTWARE": "1", "__GLX_VENDOR_LIBRARY_NAME": "mesa",
	}
}

// choosePainting composites the pages that need it, where WebKit has found OpenGL. From 2.54 on it then composites all.
// It gives the switches that go with the choice.
func choosePainting(settings gtk.Value) map[string]bool {
	const onDemand, never = 0, 2
	settings.Set("hardware-acceleration-policy", onDemand)
	if gtk.Call("webkit_settings_get_hardware_acceleration_policy", settings).Int() != never {
		return map[string]bool{"UseDamagingInformationForCompositing": true}
	}
	log.Print("there is no OpenGL, so pages have no 3D, backdrop filters or View Transitions")
	// A transition starts compositing whatever the policy is, and that ends this process.
	return map[string]bool{"ViewTransitions": false, "CrossDocumentViewTransitions": false}
}
