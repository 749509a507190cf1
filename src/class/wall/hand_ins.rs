//! The folder of hand-ins: a file for each student, name and scene, which `sward grade` reads.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::class::limits::MAX_HAND_INS;
use crate::class::private_file;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::protocol::wall::HandIn;
use crate::sources;
use crate::task::{Student, Submission};

/// The ids of those that are off the list. Their files stay, so tidying the list costs nobody a mark.
const DISMISSED: &str = ".dismissed";
const MAX_PART_BYTES: usize = 90;

/// Where they go unless the teacher says: not into the course, which may well be published.
pub fn default_folder(state_folder: &Path, place: &SceneRef) -> PathBuf {
    let course = place.course.as_ref().and_then(|course| course.root.file_name());
    let name = course.map_or(place.name.as_str().into(), |name| name.to_string_lossy());
    state_folder.join("hand-ins").join(file_name_part(name.trim_matches(['<', '>'])))
}

pub struct HandInFolder {
    pub path: Option<PathBuf>,
    /// The oldest first.
    pub list: watch::Sender<Arc<Vec<HandIn>>>,
    files: Mutex<HashMap<u64, PathBuf>>,
    /// Held while one is written. The teacher's thread never waits for it.
    writing: Mutex<()>,
}

impl HandInFolder {
    /// A file that is no hand-in is left alone.
    pub fn open(path: Option<PathBuf>) -> Self {
        let entries = path.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let mut found: Vec<_> = entries.map(|entry| entry.path()).collect();
        found.retain(|file| sources::extension(file) == "json");
        found.sort_by_cached_key(|file| file.metadata().and_then(|file| file.modified()).ok());
        let dismissed = path.as_ref().and_then(|folder| std::fs::read(folder.join(DISMISSED)).ok());
        let dismissed: Vec<u64> = dismissed.and_then(|ids| serde_json::from_slice(&ids).ok()).unwrap_or_default();
        let (mut list, mut files) = (Vec::new(), HashMap::new());
        for file in found.into_iter().rev().take(MAX_HAND_INS) {
            let Ok(hand_in) = Submission::read(&file).map(|submission| describe(&submission)) else { continue };
            files.entry(hand_in.id).or_insert_with(|| {
                list.push(HandIn { is_dismissed: dismissed.contains(&hand_in.id), ..hand_in });
                file
            });
        }
        list.reverse();
        Self { path, list: watch::Sender::new(Arc::new(list)), files: Mutex::new(files), writing: Mutex::default() }
    }

    /// Both names are plain ones.
    pub fn id(secret: &str, name: &str, scene: &str) -> u64 {
        super::id_of(&[secret, &sources::fold(name), &sources::fold(scene)])
    }

    pub fn has(&self, id: u64) -> bool {
        self.files.lock().contains_key(&id)
    }

    /// Returns when it would outlast a loss of power. `may_add` is asked if it replaces none.
    pub fn store(&self, submission: Submission, may_add: impl FnOnce() -> bool) -> Result<(), Diagnostic> {
        let folder = self.path.as_ref().ok_or_else(|| Diagnostic::error("the teacher has no folder for hand-ins"))?;
        let submission = submission.checked()?;
        if submission.name.is_empty() {
            return Err(Diagnostic::error("a hand-in needs a name"));
        }
        let (hand_in, text) = (describe(&submission), submission.to_json());
        let _writing = self.writing.lock();
        let earlier = self.files.lock().get(&hand_in.id).cloned();
        if earlier.is_none() && (self.list.borrow().len() >= MAX_HAND_INS || !may_add()) {
            return Err(Diagnostic::error("the teacher has too many hand-ins to take another"));
        }
        // It was sent again because its confirmation was lost.
        if earlier.as_ref().is_some_and(|file| std::fs::read(file).is_ok_and(|old| old == text.as_bytes())) {
            return Ok(());
        }
        // The student's homework, which the teacher may have put here, is not this one's to replace.
        let ending = format!("{:013x}.json", hand_in.id);
        let file = earlier.filter(|file| file.to_string_lossy().ends_with(&ending)).unwrap_or_else(|| {
            let name = [file_name_part(&hand_in.name), file_name_part(&hand_in.scene), ending].join("_");
            folder.join(if sources::is_device_name(&name) { format!("_{name}") } else { name })
        });
        sources::write_atomically(&file, text.as_bytes()).map_err(|problem| {
            log::warn!("{}", problem.hint("the student keeps the hand-in and tries again").into_warning());
            Diagnostic::error("the teacher's computer cannot save it")
        })?;
        // Windows cannot open a folder, and has no need to.
        _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
        self.files.lock().insert(hand_in.id, file);
        self.change(|list| {
            list.retain(|other| other.id != hand_in.id);
            list.push(hand_in);
        });
        Ok(())
    }

    pub fn read(&self, id: u64) -> Result<Submission, Diagnostic> {
        let file = self.files.lock().get(&id).cloned();
        Submission::read(&file.ok_or_else(|| missing(id))?)
    }

    pub fn set_dismissed(&self, id: u64, is_dismissed: bool) -> Result<(), Diagnostic> {
        if !self.has(id) {
            return Err(missing(id));
        }
        self.change(|list| list.iter_mut().filter(|one| one.id == id).for_each(|one| one.is_dismissed = is_dismissed));
        Ok(())
    }

    fn change(&self, change: impl FnOnce(&mut Vec<HandIn>)) {
        let dismissed = |list: &[HandIn]| Vec::from_iter(list.iter().filter(|one| one.is_dismissed).map(|one| one.id));
        self.list.send_modify(|list| {
            let before = dismissed(list);
            change(Arc::make_mut(list));
            let ids = dismissed(list);
            let save = |folder: &PathBuf| private_file::write(&folder.join(DISMISSED), &serde_json::to_vec(&ids)?);
            if let Some(Err(error)) = self.path.as_ref().filter(|_| ids != before).map(save) {
                log::warn!("dismissed hand-ins will be listed again after a restart: {error}");
            }
        });
    }
}

/// As much of a plain name as every system allows inside a file's name.
pub fn file_name_part(name: &str) -> String {
    let allowed = name.replace(|c| r#"/\:*?"<>|"#.contains(c), "_");
    let part = allowed[..allowed.floor_char_boundary(MAX_PART_BYTES)].trim_matches(['.', ' ']);
    if part.is_empty() { "_".into() } else { part.into() }
}

fn describe(submission: &Submission) -> HandIn {
    let (name, scene) = (submission.name.clone(), Student::plain_name(&submission.scene));
    let id = HandInFolder::id(&submission.student, &name, &scene);
    HandIn { id, name, scene, step: submission.step, is_dismissed: false }
}

fn missing(id: u64) -> Diagnostic {
    Diagnostic::error(format!("there is no hand-in {id}"))
}
