package qemu

import (
	"context"
	"os"
	"runtime"
	"time"
)

// kvmPatience is several times what working KVM needs to reach the launcher.
const kvmPatience = 5 * time.Second

// StartFastest boots with KVM if that gets as far as the application, and
// otherwise by emulation. Inside another virtual machine /dev/kvm may open
// and still be unable to run the firmware.
func (l Launch) StartFastest(ctx context.Context, m Machine) (*App, error) {
	if kvm, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0); err == nil && kvm.Close() == nil && runtime.GOARCH == "amd64" {
		m.Accel = KVM
		app, err := l.Start(ctx, m)
		if err != nil {
			return nil, err
		}
		select {
		case <-app.Started():
		case <-app.Done():
		case <-time.After(kvmPatience):
			app.Kill()
		}
		if app.markers.seen() {
			return app, nil
		}
	}
	m.Accel = Emulate
	return l.Start(ctx, m)
}
