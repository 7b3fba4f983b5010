//! Writing a file so that the old one stays whole until the new one is.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

use super::inputs::{identity, input_that_is};

/// The files that this process is to replace, so that no output replaces another.
static RESERVED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that can be written, and that is no input.
pub struct OutputFile {
    /// As it was given.
    path: PathBuf,
    outlet: Outlet,
}

enum Outlet {
    /// A regular file, or none yet, at this path, which leads through no link.
    File(PathBuf),
    /// A pipe or a device. It is opened only to be written, as a pipe's reader ends on its closing.
    Special,
    /// A file that standard output or error leads into. Replacing it would lose what they print.
    Stream(Handle),
}

impl OutputFile {
    /// Finds out whether `path` may and can be written, and changes nothing. Call it once the
    /// inputs are open, and before the work begins.
    pub fn reserve(path: &Path) -> Result<Self> {
        let outlet = check_is_no_input(path).and_then(|()| Outlet::of(path));
        Ok(Self { outlet: outlet.with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    /// Refuses it if it has been read since it was reserved. Its last step does so in any case.
    pub fn check_again(&self) -> Result<()> {
        check_is_no_input(&self.path).with_context(|| cannot_write(&self.path))
    }

    /// Has `fill` write the whole file. Any error names it.
    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.draft(fill)?.finish()
    }

    /// Has `fill` write a draft, for outputs that belong together: draft all, then finish all.
    pub fn draft(self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Draft> {
        let mut draft = self.begin()?;
        let filled = fill(&mut draft.out).and_then(|()| Ok(draft.out.flush()?));
        filled.with_context(|| cannot_write(&draft.path))?;
        Ok(draft)
    }

    /// Begins a file that is written bit by bit.
    pub fn begin(self) -> Result<Draft> {
        let opened = match self.outlet {
            Outlet::File(target) => temporary_beside(&target).map(|temporary| {
                let (file, temporary) = temporary.into_parts();
                (file, Some((temporary, target)))
            }),
            Outlet::Special => open_in_place(&self.path).map(|file| (file, None)),
            Outlet::Stream(stream) => stream.as_file().try_clone().map(|file| (file, None)),
        };
        let (file, rename) = opened.with_context(|| cannot_write(&self.path))?;
        Ok(Draft { out: BufWriter::with_capacity(1 << 16, file), path: self.path, rename })
    }
}

impl Outlet {
    fn of(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() => return Ok(Self::Special),
            Ok(_) => {
                let (own, streams) = (identity(path), [Handle::stdout(), Handle::stderr()]);
                if let Some(stream) =
                    streams.into_iter().flatten().find(|s| Some(s) == own.as_ref())
                {
                    return Ok(Self::Stream(stream));
                }
                // A rename would replace a read-only file without a word.
                open_in_place(path)?;
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        let target = without_links(path)?;
        // Made anew for the writing, so that a run that is interrupted leaves no litter.
        temporary_beside(&target).context("no new file can be made in its folder")?;
        let mut reserved = RESERVED.lock();
        ensure!(!reserved.contains(&target), "it is another output too");
        reserved.push(target.clone());
        Ok(Self::File(target))
    }
}

/// An output being written. If it is dropped unfinished, the old file stays.
pub struct Draft {
    out: BufWriter<File>,
    path: PathBuf,
    /// The temporary file, and the file that it is to replace.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// Puts the new file in the place of the old one.
    pub fn finish(self) -> Result<()> {
        let Self { out, path, rename } = self;
        let finish = || {
            let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
            let Some((temporary, target)) = rename else { return Ok(()) };
            // More files may have been read since it was reserved.
            check_is_no_input(&target)?;
            if let Ok(old) = fs::metadata(&target) {
                file.set_permissions(old.permissions())?;
            }
            file.sync_all()?;
            drop(file);
            anyhow::Ok(temporary.persist(target).map_err(io::Error::from)?)
        };
        finish().with_context(|| cannot_write(&path))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.named(error))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn check_is_no_input(path: &Path) -> Result<()> {
    match identity(path).and_then(|output| input_that_is(&output)) {
        Some(input) if *path == *input => bail!("it is an input"),
        Some(input) => bail!("it is an input, read as {input}"),
        None => Ok(()),
    }
}

/// Where `path` leads, whether or not a file is there yet. A link stays, and its file is replaced.
fn without_links(path: &Path) -> Result<PathBuf> {
    let mut path = Path::new(".").join(path);
    // The caller has seen that the links end.
    while let Ok(next) = fs::read_link(&path) {
        path.pop();
        path.push(next);
    }
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let parts = path.parent().zip(path.file_name()).filter(|_| !is_folder);
    let (folder, name) = parts.context("it names a folder")?;
    Ok(fs::canonicalize(folder)?.join(name))
}

#[expect(clippy::disallowed_methods)]
fn open_in_place(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// In the same folder, as a rename cannot cross file systems, and with a new file's permissions.
#[expect(clippy::disallowed_methods)]
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().prefix(".gridswarm-").make_in(folder, |path| File::create_new(path))
}
