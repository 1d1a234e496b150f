/** A file's path. Where there is no room, its folder gives way before its name. */
export function Path({ file }: { file: string }) {
  const cut = file.lastIndexOf('/') + 1
  return (
    <span class="path" title={file}>
      <span>{file.slice(0, cut)}</span>
      <span>{file.slice(cut)}</span>
    </span>
  )
}
