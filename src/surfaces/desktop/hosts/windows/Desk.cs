// The tray and the message loop. C# 5, which is what Windows PowerShell compiles.
using System;
using System.Collections.Generic;
using System.Drawing;
using System.Runtime.InteropServices;
using System.Threading;
using System.Windows.Forms;
using Microsoft.Win32;

namespace Perch {
  public class Desk {
    const uint SPI_GETCLIENTAREAANIMATION = 0x1042;

    [DllImport("user32.dll")]
    static extern bool SystemParametersInfo(uint action, uint parameter, ref bool value, uint flags);

    // These are script blocks, which can run only on the thread that the script runs on.
    public Action<string> LineRead, Clicked;
    public Action<int, int> Released;
    public Action ScreensChanged;
    public readonly Sprite Sprite;
    readonly NotifyIcon tray = new NotifyIcon();
    readonly ContextMenuStrip menu = new ContextMenuStrip();
    readonly Dictionary<string, Icon> icons = new Dictionary<string, Icon>();

    public Desk() {
      Sprite = new Sprite(this);
      tray.ContextMenuStrip = menu;
    }

    public Rectangle[] Screens() {
      var areas = new List<Rectangle>();
      foreach (var screen in Screen.AllScreens) areas.Insert(screen.Primary ? 0 : areas.Count, screen.WorkingArea);
      return areas.ToArray();
    }

    public bool ReducedMotion() {
      bool animates = true;
      SystemParametersInfo(SPI_GETCLIENTAREAANIMATION, 0, ref animates, 0);
      return !animates;
    }

    public void ClearMenu() {
      while (menu.Items.Count > 0) menu.Items[0].Dispose();
    }

    public void AddItem(string label, string id, bool isChecked) {
      if (label == "") {
        menu.Items.Add(new ToolStripSeparator());
        return;
      }
      menu.Items.Add(ItemOf(label, id, isChecked));
    }

    // To the submenu of the item that was added last.
    public void AddSubitem(string label, string id, bool isChecked) {
      var parent = (ToolStripMenuItem)menu.Items[menu.Items.Count - 1];
      parent.Enabled = true;
      parent.DropDownItems.Add(ItemOf(label, id, isChecked));
    }

    ToolStripMenuItem ItemOf(string label, string id, bool isChecked) {
      // One ampersand would mark a shortcut key.
      var item = new ToolStripMenuItem(label.Replace("&", "&&")) { Enabled = id != "", Checked = isChecked };
      if (id != "") item.Click += delegate { Clicked(id); };
      return item;
    }

    public void ShowTray(string path, string tooltip) {
      if (!icons.ContainsKey(path)) {
        using (var picture = new Bitmap(path)) icons[path] = Icon.FromHandle(picture.GetHicon());
      }
      tray.Icon = icons[path];
      tray.Text = tooltip;
      tray.Visible = true;
    }

    public void HideTray() {
      tray.Visible = false;
    }

    // Returns when the daemon's end of the line closes.
    public void Run() {
      var main = new WindowsFormsSynchronizationContext();
      // In place of a dialog box, so that the daemon starts the host again.
      Application.ThreadException += (sender, fault) => {
        Console.Error.WriteLine(fault.Exception.Message);
        Application.ExitThread();
      };
      SystemEvents.DisplaySettingsChanged += delegate { main.Post(delegate { ScreensChanged(); }, null); };
      SystemEvents.UserPreferenceChanged += delegate { main.Post(delegate { ScreensChanged(); }, null); };
      new Thread(() => {
        for (string line; (line = Console.In.ReadLine()) != null;) main.Post(text => LineRead((string)text), line);
        main.Post(delegate { Application.ExitThread(); }, null);
      }) { IsBackground = true }.Start();
      Application.Run();
      tray.Dispose();
    }
  }
}
