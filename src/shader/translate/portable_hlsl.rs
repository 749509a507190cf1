//! naga writes HLSL for wgpu and DXC. This turns what only they take into what any engine and compiler does.

use std::collections::HashMap;

pub fn rewrite(text: &str) -> String {
    let padding = padding(text);
    let is_heap = |line: &str| line.contains(" naga") && line.contains("Sampler") && line.contains("register(");
    let rewritten = |line: &str| {
        let own = sampler(line).or_else(|| zeroed_array(line)).or_else(|| constant(line, &padding));
        own.unwrap_or_else(|| line.into()) + "\n"
    };
    text.lines().filter(|line| !is_heap(line)).map(rewritten).collect()
}

/// `static const SamplerState s = nagaSamplerHeap[nagaGroup1SamplerIndexArray[2]];` gets a register of its own.
fn sampler(line: &str) -> Option<String> {
    let (declaration, lookup) = line.strip_prefix("static const ")?.split_once(" = naga")?;
    let (group, index) = lookup.split_once("[nagaGroup")?.1.split_once("SamplerIndexArray[")?;
    let space = if group == "0" { String::new() } else { format!(", space{group}") };
    Some(format!("{declaration} : register(s{}{space});", index.split(']').next()?))
}

/// `… = (uint[64])0;` becomes a loop, since glslang cannot cast to an array.
fn zeroed_array(line: &str) -> Option<String> {
    let (head, ty) = line.strip_suffix("])0;")?.rsplit_once('(')?;
    let (element, lengths) = ty.split_once('[')?;
    let (indent, head) = head.split_at(head.len() - head.trim_start().len());
    let fill = |array: &str| {
        let loops =
            lengths.split("][").zip(0..).map(|(length, n)| format!("for (uint _i{n} = 0; _i{n} < {length}; _i{n}++) "));
        let indices = lengths.split("][").zip(0..).map(|(_, n)| format!("[_i{n}]"));
        format!("{}{array}{} = ({element})0;", loops.collect::<String>(), indices.collect::<String>())
    };
    Some(match head.strip_suffix(" = ") {
        None if head == "return " => format!("{indent}{element} zeros[{lengths}]; {} return zeros;", fill("zeros")),
        // A static variable starts at zero.
        Some(declaration) if indent.is_empty() => format!("{declaration};"),
        Some(declaration) => match declaration.split_once(' ') {
            Some((_, name)) => format!("{indent}{declaration};\n{indent}{}", fill(name.split('[').next()?)),
            None => format!("{indent}{}", fill(declaration)),
        },
        None => return None,
    })
}

/// For each struct, how many members of padding follow each of its own.
fn padding(text: &str) -> HashMap<&str, Vec<usize>> {
    let structs = text.split("struct ").skip(1).filter_map(|rest| rest.split("};").next()?.split_once(" {\n"));
    let count = |members: &str| {
        let mut counts = Vec::new();
        for member in members.lines() {
            match counts.last_mut() {
                Some(count) if member.contains("int _pad") || member.contains("int _end_pad") => *count += 1,
                _ => counts.push(0),
            }
        }
        counts
    };
    structs.map(|(name, members)| (name, count(members))).collect()
}

/// `static const Part PARTS[2] = Constructarray2_Part_(ConstructPart(…), …);` gets braces in place of the calls, which
/// glslang takes for recursion.
fn constant(line: &str, padding: &HashMap<&str, Vec<usize>>) -> Option<String> {
    let (declaration, value) = line.strip_prefix("static ")?.split_once(" = ")?;
    if value.starts_with("ZeroValue") {
        let (ty, name) = declaration.trim_start_matches("const ").split_once(' ')?;
        let value = if name.contains('[') { String::new() } else { format!(" = ({ty})0") };
        return Some(format!("static {ty} {name}{value};"));
    }
    // For each open bracket that has become a brace, the padding that is yet to come.
    let (mut written, mut open) = (format!("static {declaration} = "), Vec::new());
    for piece in value.split_inclusive(['(', ',', ')']) {
        match (piece.strip_suffix('(').map(|call| call.split_once("Construct")), open.last_mut()) {
            (Some(Some((space, ty))), _) => {
                written.extend([space, "{"]);
                open.push(Some(padding.get(ty).into_iter().flatten()));
            }
            (Some(None), _) => {
                written.push_str(piece);
                open.push(None);
            }
            (None, Some(Some(counts))) => {
                let end = if piece.ends_with(')') { "}" } else { "," };
                written.extend([&piece[..piece.len() - 1], &", 0".repeat(*counts.next().unwrap_or(&0)), end]);
            }
            (None, _) => written.push_str(piece),
        }
        open.pop_if(|_| piece.ends_with(')'));
    }
    Some(written)
}
