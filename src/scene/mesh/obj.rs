//! The geometry of a Wavefront OBJ file. Any vertex may lack its colour, and any corner its uv or normal.
//!
//! The `tobj` crate (4.0) loses track of which vertex has which colour unless all have one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{DVec3, Mat4, Vec3};

use super::{BLANK, COLOR, Mesh, NORMAL, POSITION, UV, check_size};

const MAX_CORNERS: usize = 1 << 16;
/// In the order in which a corner names them.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "uv"), ("vn", "normal")];

pub fn read(text: &str) -> Result<Mesh, String> {
    let mut file = File::default();
    let mut faces = Vec::new();
    for (number, line) in statements(text) {
        let at_line = |cause| format!("line {number}: {cause}");
        let mut words = line.split_whitespace();
        match words.next() {
            // Read last, since a face may come before its vertices.
            Some("f") => faces.push((number, file.lists.each_ref().map(Vec::len), line)),
            Some("l" | "p") => file.part.lacks_lines = true,
            Some(keyword) => file.add_to_list(keyword, words).map_err(at_line)?,
            None => {}
        }
    }
    for (number, listed, line) in faces {
        file.add_face(line.split_whitespace().skip(1), listed).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    let mut mesh = Mesh { lacks_lines: file.part.lacks_lines, ..Mesh::default() };
    mesh.append(&file.part, Mat4::IDENTITY).map(|()| mesh)
}

/// Each line with its number, without its comment, and joined to the next where it ends in a backslash.
fn statements(text: &str) -> impl Iterator<Item = (usize, std::borrow::Cow<'_, str>)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(|line| line.split('#').next().unwrap_or_default().trim_end()));
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut line = std::borrow::Cow::from(line);
        while line.ends_with('\\') {
            line.to_mut().pop();
            line.to_mut().extend([" ", lines.next().unwrap_or_default().1]);
        }
        Some((number, line))
    })
}

#[derive(Default)]
struct File {
    /// For each of [`LISTS`]: up to a position and a colour.
    lists: [Vec<[f32; 7]>; 3],
    /// The vertex that has been made of each combination of list entries.
    made: HashMap<[Option<usize>; 3], u32>,
    part: Mesh,
}

impl File {
    fn add_to_list<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let Some(list) = LISTS.iter().position(|(known, _)| *known == keyword) else { return Ok(()) };
        let (mut numbers, mut count) = ([0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], 0);
        for (number, word) in numbers.iter_mut().zip(words) {
            *number = word.parse().map_err(|_| format!("`{word}` is not a number"))?;
            count += 1;
        }
        if count < if keyword == "vt" { 1 } else { 3 } {
            return Err(format!("this `{keyword}` has too few numbers"));
        }
        // A fourth number alone is a weight, which only curves use.
        if count < 6 {
            numbers[3..].fill(1.0);
        }
        self.part.has[COLOR] |= count >= 6;
        self.lists[list].push(numbers);
        Ok(())
    }

    /// `listed` is how long the lists were at its line: a negative index counts back from there.
    fn add_face<'a>(&mut self, words: impl Iterator<Item = &'a str>, listed: [usize; 3]) -> Result<(), String> {
        let corners = words.map(|word| self.vertex(word, listed)).collect::<Result<Vec<_>, _>>()?;
        if corners.len() > MAX_CORNERS {
            return Err(format!("a face is limited to {MAX_CORNERS} corners"));
        }
        let position = |&corner: &u32| Vec3::from_slice(&self.part.vertices[corner as usize][POSITION]).as_dvec3();
        let triangles = triangulate(&corners.iter().map(position).collect::<Vec<_>>());
        self.part.lacks_lines |= corners.len() < 3;
        self.part.indices.extend(triangles.into_iter().map(|corner| corners[corner]));
        check_size(self.part.vertices.len(), self.part.indices.len())
    }

    fn vertex(&mut self, word: &str, listed: [usize; 3]) -> Result<u32, String> {
        let mut key = [None; 3];
        for (list, text) in word.split('/').take(3).enumerate().filter(|(list, text)| *list == 0 || !text.is_empty()) {
            let index = match text.parse::<isize>().map_err(|_| format!("`{word}` is not a corner"))? {
                back @ ..0 => listed[list].checked_add_signed(back),
                // Some tools write 0 for what a corner lacks.
                0 if list > 0 => continue,
                number => number.unsigned_abs().checked_sub(1),
            };
            let index = index.filter(|&index| index < self.lists[list].len());
            key[list] = Some(index.ok_or_else(|| format!("there is no {} {text}", LISTS[list].1))?);
        }
        let slot = match self.made.entry(key) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(slot) => slot,
        };
        let [position, uv, normal] = [0, 1, 2].map(|list| key[list].map(|index| self.lists[list][index]));
        let values = [
            (POSITION, position.map(|[x, y, z, ..]| [x, y, z, 1.0])),
            (COLOR, position.map(|[.., r, g, b, a]| [r, g, b, a])),
            // OBJ's v runs upward, a texture's downward.
            (UV, uv.map(|[u, v, ..]| [u, 1.0 - v, 0.0, 0.0])),
            (NORMAL, normal.map(|[x, y, z, ..]| [x, y, z, 0.0])),
        ];
        let mut vertex = BLANK;
        for (attribute, value) in values {
            vertex[attribute] = value.unwrap_or(BLANK[attribute]);
            self.part.has[attribute] |= value.is_some() && attribute != COLOR;
        }
        self.part.vertices.push(vertex);
        Ok(*slot.insert(self.part.vertices.len() as u32 - 1))
    }
}

/// Triples of corners that fill a polygon and turn as it does. One that is not flat is cut as it looks from the front.
fn triangulate(points: &[DVec3]) -> Vec<usize> {
    let count = points.len();
    let fan = || (2..count).flat_map(|corner| [0, corner - 1, corner]);
    let area = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
    let fanned = || (2..count).map(|corner| area([0, corner - 1, corner]));
    let Some(normal) = fanned().sum::<DVec3>().try_normalize() else { return fan().collect() };
    if fanned().all(|area| area.dot(normal) > 0.0) {
        return fan().collect();
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = points.iter().map(|&point| [across, up].map(|axis| axis.dot(point - points[0])));
    let mut corners = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    for triangle in corners.as_chunks_mut().0.iter_mut().filter(|triangle| area(**triangle).dot(normal) < 0.0) {
        triangle.reverse();
    }
    corners
}
