// The sprite and its bubble.
using System;
using System.Drawing;
using System.Drawing.Drawing2D;
using System.Drawing.Text;
using System.Windows.Forms;

namespace Perch {
  public class Sprite {
    readonly Overlay window = new Overlay(), bubble = new Overlay();
    readonly Timer timer = new Timer();
    Bitmap[] frames = new Bitmap[0];
    int[] times;
    int shown;
    Point corner;
    Size? grip;

    public Sprite(Desk desk) {
      timer.Tick += delegate { Play((shown + 1) % frames.Length); };
      bubble.MouseUp += delegate { desk.Clicked("bubble"); };
      window.MouseDown += (sender, mouse) => {
        if (mouse.Button == MouseButtons.Left) grip = (Size)Cursor.Position - (Size)corner;
      };
      window.MouseMove += delegate {
        if (grip == null) return;
        corner = Cursor.Position - grip.Value;
        window.ShowAt(corner);
        HideBubble();
      };
      window.MouseUp += delegate {
        if (grip != null) desk.Released(corner.X, corner.Y);
        grip = null;
      };
    }

    public void Show(int x, int y, int width, int height, string[] paths, int[] milliseconds) {
      foreach (var old in frames) old.Dispose();
      frames = Array.ConvertAll(paths, path => Load(path, width, height));
      times = milliseconds;
      if (grip == null) corner = new Point(x, y);
      Play(0);
      window.ShowAt(corner);
    }

    public void Hide() {
      timer.Stop();
      window.Vanish();
    }

    public void ShowBubble(int x, int y, int width, int height, string title, string body, int[] rgb) {
      using (var picture = new Bitmap(width, height))
      using (var canvas = Graphics.FromImage(picture))
      using (var border = new Pen(Color.FromArgb(rgb[0], rgb[1], rgb[2]), 4))
      using (var ink = new SolidBrush(Color.FromArgb(41, 37, 36)))
      using (var plain = new Font(SystemFonts.MessageBoxFont.FontFamily, 13, GraphicsUnit.Pixel))
      using (var bold = new Font(plain, FontStyle.Bold))
      using (var oneLine = new StringFormat(StringFormatFlags.NoWrap) { Trimming = StringTrimming.EllipsisCharacter }) {
        canvas.Clear(Color.FloralWhite);
        canvas.DrawRectangle(border, 0, 0, width, height);
        canvas.TextRenderingHint = TextRenderingHint.AntiAliasGridFit;
        canvas.DrawString(title, bold, ink, new RectangleF(10, height / 2 - 19, width - 20, 19), oneLine);
        canvas.DrawString(body, plain, ink, new RectangleF(10, height / 2, width - 20, 19), oneLine);
        bubble.Draw(picture);
      }
      bubble.ShowAt(new Point(x, y));
    }

    public void HideBubble() {
      bubble.Vanish();
    }

    void Play(int index) {
      shown = index;
      window.Draw(frames[index]);
      if (frames.Length > 1) timer.Interval = times[index];
      timer.Enabled = frames.Length > 1;
    }

    // Fitted into the box. A file that is no picture draws nothing.
    static Bitmap Load(string path, int width, int height) {
      var frame = new Bitmap(width, height);
      try {
        using (var picture = new Bitmap(path))
        using (var canvas = Graphics.FromImage(frame)) {
          float scale = Math.Min((float)width / picture.Width, (float)height / picture.Height);
          float wide = picture.Width * scale, high = picture.Height * scale;
          canvas.InterpolationMode = InterpolationMode.HighQualityBicubic;
          canvas.DrawImage(picture, (width - wide) / 2, height - high, wide, high);
        }
      } catch (ArgumentException fault) {
        Console.Error.WriteLine(path + ": " + fault.Message);
      }
      return frame;
    }
  }
}
