//! Random programs in both languages, whose every step is worked out here too.

use fastrand::Rng;
use sward::trace::Invocation;

use super::Traced;

#[derive(Clone)]
enum Expression {
    Number(i32),
    Name(String),
    /// Of an array or a vector of three, by any number.
    Element(String, Box<Self>),
    Binary(char, Box<[Self; 2]>),
    Call(usize, Box<Self>),
}

enum Statement {
    /// No value for a `var` that starts at 0.
    Declare(String, Option<Expression>),
    /// A vector, or else an array.
    Three(String, bool, [Expression; 3]),
    Assign(String, Option<char>, Expression),
    AssignElement(String, Expression, Expression),
    AssignSwizzle(String, [Expression; 2]),
    If(Expression, [Vec<Line>; 2]),
    Switch(Expression, [Vec<Line>; 2]),
    For(String, i32, Vec<Line>),
    Break,
    Continue,
    Return(Expression),
}

struct Line(usize, Statement);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fixed,
    Variable,
    Vector,
    Array,
}

/// Makes up one file, and writes it as it goes.
struct Writer {
    random: Rng,
    is_glsl: bool,
    lines: Vec<String>,
    /// Innermost last.
    scope: Vec<(String, Role)>,
    /// Those that may be called.
    functions: usize,
}

impl Writer {
    fn line(&mut self, wgsl: String, glsl: String) -> usize {
        self.lines.push(if self.is_glsl { glsl } else { wgsl });
        self.lines.len()
    }

    fn same(&mut self, text: String) -> usize {
        self.line(text.clone(), text)
    }

    fn pick(&mut self, roles: &[Role]) -> Option<String> {
        let is_seen = |(index, (name, role)): &(usize, &(String, Role))| {
            roles.contains(role) && self.scope[index + 1..].iter().all(|(later, _)| later != name)
        };
        let names: Vec<_> = self.scope.iter().enumerate().filter(is_seen).map(|(_, (name, _))| name.clone()).collect();
        self.random.choice(names)
    }

    fn expression(&mut self, depth: u32) -> Expression {
        let found = match self.random.u32(..if depth == 0 { 3 } else { 7 }) {
            0 => None,
            1 | 2 => self.pick(&[Role::Fixed, Role::Variable]).map(Expression::Name),
            3 => {
                self.pick(&[Role::Vector, Role::Array]).map(|name| Expression::Element(name, self.expression(0).into()))
            }
            _ => {
                let operator = ['+', '-', '*', '^'][self.random.usize(..4)];
                Some(Expression::Binary(operator, [(); 2].map(|()| self.expression(depth - 1)).into()))
            }
        };
        found.unwrap_or_else(|| Expression::Number(self.random.i32(0..9)))
    }

    /// Which may hide one of an outer block.
    fn declare(&mut self, block_start: usize, role: Role) -> String {
        let outer =
            self.scope[..block_start].iter().skip(1).map(|(name, _)| name.clone()).filter(|name| name.starts_with('v'));
        let free: Vec<_> = outer.filter(|name| self.scope[block_start..].iter().all(|(own, _)| own != name)).collect();
        let name =
            self.random.choice(free).filter(|_| self.random.u32(..4) == 0).unwrap_or(format!("v{}", self.lines.len()));
        self.scope.push((name.clone(), role));
        name
    }

    fn block(&mut self, depth: u32, in_loop: bool, may_return: bool) -> Vec<Line> {
        let (start, length) = (self.scope.len(), self.random.u32(1..=2 + 2 * depth));
        let mut block: Vec<_> = (0..length).filter_map(|_| self.statement(start, depth, in_loop, may_return)).collect();
        let jump = match self.random.u32(..8) {
            0 if in_loop => Some((Statement::Break, "break;".to_owned())),
            1 if in_loop => Some((Statement::Continue, "continue;".to_owned())),
            2 if may_return && depth == 0 => {
                let value = self.expression(1);
                Some((Statement::Return(value.clone()), format!("return {};", text(&value))))
            }
            _ => None,
        };
        block.extend(jump.map(|(jump, written)| Line(self.same(written), jump)));
        self.scope.truncate(start);
        block
    }

    fn statement(&mut self, start: usize, depth: u32, in_loop: bool, may_return: bool) -> Option<Line> {
        let [a, b, c] = [2, 1, 0].map(|depth| self.expression(depth));
        let [x, y, z] = [&a, &b, &c].map(text);
        Some(match self.random.u32(..if depth == 0 { 9 } else { 13 }) {
            kind @ 0..=3 => {
                let value = match kind {
                    0 => c,
                    1 if self.functions > 0 => Expression::Call(self.random.usize(..self.functions), b.into()),
                    _ => a,
                };
                let is_variable = self.random.bool();
                let (name, written) =
                    (self.declare(start, if is_variable { Role::Variable } else { Role::Fixed }), text(&value));
                if is_variable && self.random.u32(..4) == 0 {
                    return Some(Line(
                        self.line(format!("var {name}: i32;"), format!("int {name};")),
                        Statement::Declare(name, None),
                    ));
                }
                let keyword = if is_variable { "var" } else { "let" };
                let line = self.line(format!("{keyword} {name} = {written};"), format!("int {name} = {written};"));
                Line(line, Statement::Declare(name, Some(value)))
            }
            4 => {
                let is_vector = self.random.bool();
                let name = self.declare(start, if is_vector { Role::Vector } else { Role::Array });
                let (wgsl, glsl) = if is_vector { ("vec3i", "ivec3") } else { ("array<i32, 3>", "int[3]") };
                let line = self.line(
                    format!("var {name} = {wgsl}({x}, {y}, {z});"),
                    format!("{glsl} {name} = {glsl}({x}, {y}, {z});"),
                );
                Line(line, Statement::Three(name, is_vector, [a, b, c]))
            }
            5 | 6 => {
                let (name, operator) =
                    (self.pick(&[Role::Variable])?, self.random.choice([None, Some('+'), Some('^')])?);
                Line(
                    self.same(format!("{name} {}= {x};", String::from_iter(operator))),
                    Statement::Assign(name, operator, a),
                )
            }
            7 => {
                let name = self.pick(&[Role::Array])?;
                Line(self.same(format!("{name}[({z} & 255) % 3] = {x};")), Statement::AssignElement(name, c, a))
            }
            8 => {
                let name = self.pick(&[Role::Vector])?;
                let line = self.line(format!("{name}.zx = vec2i({x}, {y});"), format!("{name}.zx = ivec2({x}, {y});"));
                Line(line, Statement::AssignSwizzle(name, [a, b]))
            }
            9 | 10 => {
                let line = self.same(format!("if (({y} & 1) == 0 && (p | 1) != 0) {{"));
                let accept = self.block(depth - 1, in_loop, may_return);
                self.same("} else {".into());
                let reject = self.block(depth - 1, in_loop, may_return);
                self.same("}".into());
                Line(line, Statement::If(b, [accept, reject]))
            }
            11 => {
                let line = self.same(format!("switch ({y} & 1) {{ case 0: {{"));
                let first = self.block(depth - 1, false, false);
                self.same("break; } default: {".into());
                let second = self.block(depth - 1, false, false);
                self.same("} }".into());
                Line(line, Statement::Switch(b, [first, second]))
            }
            _ => {
                let (name, turns) = (format!("i{}", self.lines.len()), self.random.i32(0..4));
                let rest = format!("{name} = 0; {name} < {turns}; {name}++) {{");
                let line = self.line(format!("for (var {rest}"), format!("for (int {rest}"));
                self.scope.push((name.clone(), Role::Fixed));
                let body = self.block(depth - 1, true, may_return);
                self.scope.pop();
                self.same("}".into());
                Line(line, Statement::For(name, turns, body))
            }
        })
    }

    fn function(&mut self) -> Vec<Line> {
        let number = self.functions;
        self.line(format!("fn f{number}(p: i32) -> i32 {{ {{"), format!("int f{number}(int p) {{ {{"));
        let mut body = self.block(2, false, true);
        body.push(Line(self.same("} return p; }".into()), Statement::Return(Expression::Name("p".into()))));
        self.functions += 1;
        body
    }
}

fn text(expression: &Expression) -> String {
    match expression {
        Expression::Number(number) => number.to_string(),
        Expression::Name(name) => name.clone(),
        Expression::Element(name, index) => format!("{name}[({} & 255) % 3]", text(index)),
        Expression::Binary(operator, operands) => {
            format!("(({} {operator} {}) & 1023)", text(&operands[0]), text(&operands[1]))
        }
        Expression::Call(function, argument) => format!("f{function}({})", text(argument)),
    }
}

enum Exit {
    Break,
    Continue,
    Return(i32),
}

struct Machine<'a> {
    functions: &'a [Vec<Line>],
    /// The file and the function that are running, and their variables.
    place: (&'a str, String),
    variables: Vec<(String, Vec<i32>)>,
    steps: Vec<String>,
}

impl Machine<'_> {
    fn variable(&mut self, name: &str) -> &mut Vec<i32> {
        &mut self.variables.iter_mut().rfind(|(known, _)| known == name).unwrap().1
    }

    fn note(&mut self, line: usize, name: &str, value: String) {
        self.steps.push(format!("{}:{line} {} {name} = {value}", self.place.0, self.place.1));
    }

    fn set(&mut self, line: usize, name: &str, value: i32) {
        self.variable(name)[0] = value;
        self.note(line, name, value.to_string());
    }

    fn value(&mut self, expression: &Expression) -> i32 {
        match expression {
            Expression::Number(number) => *number,
            Expression::Name(name) => self.variable(name)[0],
            Expression::Element(name, index) => {
                let index = self.index(index);
                self.variable(name)[index]
            }
            Expression::Binary(operator, operands) => {
                operate(*operator, self.value(&operands[0]), self.value(&operands[1])) & 1023
            }
            Expression::Call(function, argument) => {
                let variables = vec![("p".to_owned(), vec![self.value(argument)])];
                let steps = std::mem::take(&mut self.steps);
                let mut callee =
                    Machine { functions: self.functions, place: ("lib", format!("f{function}")), variables, steps };
                let exit = callee.block(&self.functions[*function]);
                self.steps = callee.steps;
                if let Err(Exit::Return(value)) = exit { value } else { unreachable!() }
            }
        }
    }

    fn index(&mut self, expression: &Expression) -> usize {
        (self.value(expression) & 255) as usize % 3
    }

    fn block(&mut self, block: &[Line]) -> Result<(), Exit> {
        let outer = self.variables.len();
        let exit = block.iter().try_for_each(|Line(line, statement)| self.run(*line, statement));
        self.variables.truncate(outer);
        exit
    }

    fn run(&mut self, line: usize, statement: &Statement) -> Result<(), Exit> {
        match statement {
            Statement::Declare(name, value) => {
                let value = value.as_ref().map_or(0, |value| self.value(value));
                self.variables.push((name.clone(), vec![0]));
                self.set(line, name, value);
            }
            Statement::Three(name, is_vector, values) => {
                let [x, y, z] = values.each_ref().map(|value| self.value(value));
                self.variables.push((name.clone(), vec![x, y, z]));
                self.note(line, name, if *is_vector { format!("({x}, {y}, {z})") } else { format!("[{x}, {y}, {z}]") });
            }
            Statement::Assign(name, operator, value) => {
                let value = self.value(value);
                let value = operator.map_or(value, |operator| operate(operator, self.variable(name)[0], value));
                self.set(line, name, value);
            }
            Statement::AssignElement(name, index, value) => {
                let (index, value) = (self.index(index), self.value(value));
                self.variable(name)[index] = value;
                self.note(line, &format!("{name}[{index}]"), value.to_string());
            }
            Statement::AssignSwizzle(name, values) => {
                let [z, x] = values.each_ref().map(|value| self.value(value));
                (self.variable(name)[2], self.variable(name)[0]) = (z, x);
                self.note(line, &format!("{name}.zx"), format!("({z}, {x})"));
            }
            Statement::If(value, blocks) | Statement::Switch(value, blocks) => {
                let chosen = self.value(value) & 1;
                self.block(&blocks[chosen as usize])?;
            }
            Statement::For(name, turns, body) => {
                self.variables.push((name.clone(), vec![0]));
                for turn in 0..=*turns {
                    self.set(line, name, turn);
                    match if turn < *turns { self.block(body) } else { Ok(()) } {
                        Err(Exit::Break) => break,
                        Ok(()) | Err(Exit::Continue) => {}
                        returned => return returned,
                    }
                }
                self.variables.pop();
            }
            Statement::Break => return Err(Exit::Break),
            Statement::Continue => return Err(Exit::Continue),
            Statement::Return(value) => return Err(Exit::Return(self.value(value))),
        }
        Ok(())
    }
}

fn operate(operator: char, left: i32, right: i32) -> i32 {
    match operator {
        '+' => left.wrapping_add(right),
        '-' => left.wrapping_sub(right),
        '*' => left.wrapping_mul(right),
        _ => left ^ right,
    }
}

/// Each stage calls `start` with the number that it is traced at.
const STAGES: &str = "
@group(0) @binding(0) var<storage, read_write> kept: array<i32, 8>;
@compute @workgroup_size(4) fn thread(@builtin(global_invocation_id) id: vec3u) { start(i32(id.x)); _ = kept[0]; }
@vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    start(i32(index));
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(index % 3) == vec2u(1, 2)), 0.0, 1.0);
}
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { start(i32(at.x)); return vec4f(1.0); }";
const PASSES: &str =
    r#"(passes: [Compute(entry: "thread", threads: 8), Draw(vertex: "corner", fragment: "paint", vertices: 9)])"#;

fn compare(seed: u64, is_glsl: bool) -> usize {
    let scope = vec![("p".to_owned(), Role::Fixed)];
    let mut writer = Writer { random: Rng::with_seed(seed), is_glsl, lines: Vec::new(), scope, functions: 0 };
    let functions = [(); 2].map(|()| writer.function());
    let (library, extension) = (std::mem::take(&mut writer.lines).join("\n"), if is_glsl { "glsl" } else { "wgsl" });
    writer.same(format!("#include \"lib.{extension}\""));
    writer.line("fn start(p: i32) { {".into(), "void start(int p) { {".into());
    let body = writer.block(3, false, false);
    writer.line(format!("}} }}{STAGES}"), "} }\nout vec4 colour;\nvoid main() { start(int(gl_FragCoord.x)); }".into());
    let (main, names) = (writer.lines.join("\n"), ["main", "lib"].map(|name| format!("{name}.{extension}")));
    let files = [(&*names[0], &*main), (&*names[1], &*library), ("scene.ron", PASSES)];
    let mut traced = Traced::new(&files[..if is_glsl { 2 } else { 3 }]);

    let mut compared = 0;
    for p in [0, 3, 6] {
        let mut machine = Machine {
            functions: &functions,
            place: ("main", "start".into()),
            variables: vec![("p".into(), vec![p as i32])],
            steps: Vec::new(),
        };
        assert!(machine.block(&body).is_ok());
        let invocation = match if is_glsl { 0 } else { seed % 3 } {
            0 => Invocation::pixel([p, 2], traced.size),
            1 => Invocation::Vertex { vertex: p, instance: 0 },
            _ => Invocation::Thread([p, 0, 0]),
        };
        let trace = traced.trace(invocation, None);
        let steps = trace.steps.iter().filter(|step| step.is_statement()).map(|step| {
            let (site, value) = (&step.site, step.value.as_ref().unwrap());
            format!(
                "{}:{} {} {} = {value}",
                site.file.file_stem().unwrap().display(),
                site.line,
                site.function,
                step.name
            )
        });
        assert_eq!(steps.collect::<Vec<_>>(), machine.steps, "seed {seed} at {p}:\n{main}\n\n{library}");
        compared += machine.steps.len();
    }
    compared
}

#[test]
fn every_step_of_random_wgsl_is_recorded_in_each_stage() {
    assert!((0..18).map(|seed| compare(seed, false)).sum::<usize>() > 500);
}

#[test]
fn every_step_of_random_glsl_is_recorded() {
    assert!((100..110).map(|seed| compare(seed, true)).sum::<usize>() > 300);
}
