// A window that is only a picture: above the others, never active, and open to clicks where it is clear.
using System;
using System.Drawing;
using System.Runtime.InteropServices;
using System.Windows.Forms;

namespace Perch {
  class Overlay : Form {
    const int WS_EX_TOPMOST = 0x8, WS_EX_TOOLWINDOW = 0x80, WS_EX_LAYERED = 0x80000, WS_EX_NOACTIVATE = 0x8000000;
    const int SWP_NOSIZE = 0x1, SWP_NOACTIVATE = 0x10, SWP_SHOWWINDOW = 0x40, SW_HIDE = 0, HWND_TOPMOST = -1;
    const int WM_MOUSEACTIVATE = 0x21, MA_NOACTIVATE = 3, ULW_ALPHA = 2;
    // The four bytes of a BLENDFUNCTION: AC_SRC_OVER, no flags, opacity 255, AC_SRC_ALPHA.
    const int PER_PIXEL_ALPHA = 0x01FF0000;

    [DllImport("user32.dll")]
    static extern bool UpdateLayeredWindow(
      IntPtr window, IntPtr screen, IntPtr place, ref Size size, IntPtr source, ref Point origin, int key,
      ref int blend, int flags);
    [DllImport("user32.dll")]
    static extern bool SetWindowPos(IntPtr window, IntPtr after, int x, int y, int width, int height, int flags);
    [DllImport("user32.dll")] static extern bool ShowWindow(IntPtr window, int command);
    [DllImport("gdi32.dll")] static extern IntPtr CreateCompatibleDC(IntPtr context);
    [DllImport("gdi32.dll")] static extern IntPtr SelectObject(IntPtr context, IntPtr thing);
    [DllImport("gdi32.dll")] static extern bool DeleteObject(IntPtr thing);
    [DllImport("gdi32.dll")] static extern bool DeleteDC(IntPtr context);

    public Overlay() {
      FormBorderStyle = FormBorderStyle.None;
      StartPosition = FormStartPosition.Manual;
      ShowInTaskbar = false;
    }

    protected override bool ShowWithoutActivation { get { return true; } }

    protected override CreateParams CreateParams {
      get {
        var parameters = base.CreateParams;
        parameters.ExStyle |= WS_EX_TOPMOST | WS_EX_TOOLWINDOW | WS_EX_LAYERED | WS_EX_NOACTIVATE;
        return parameters;
      }
    }

    protected override void WndProc(ref Message message) {
      if (message.Msg == WM_MOUSEACTIVATE) message.Result = (IntPtr)MA_NOACTIVATE;
      else base.WndProc(ref message);
    }

    public void Draw(Bitmap picture) {
      IntPtr context = CreateCompatibleDC(IntPtr.Zero), bitmap = picture.GetHbitmap(Color.FromArgb(0));
      IntPtr before = SelectObject(context, bitmap);
      Size size = picture.Size;
      Point origin = Point.Empty;
      int blend = PER_PIXEL_ALPHA;
      UpdateLayeredWindow(Handle, IntPtr.Zero, IntPtr.Zero, ref size, context, ref origin, 0, ref blend, ULW_ALPHA);
      SelectObject(context, before);
      DeleteObject(bitmap);
      DeleteDC(context);
    }

    // Not Show and TopMost, which can activate a window.
    public void ShowAt(Point corner) {
      int flags = SWP_NOSIZE | SWP_NOACTIVATE | SWP_SHOWWINDOW;
      SetWindowPos(Handle, (IntPtr)HWND_TOPMOST, corner.X, corner.Y, 0, 0, flags);
    }

    public void Vanish() {
      ShowWindow(Handle, SW_HIDE);
    }
  }
}
