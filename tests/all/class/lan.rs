//! `--lan` between two network namespaces of the test's own. It needs user namespaces and `ip`, but not root.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::served::{Process, SHADER, course};
use crate::support::Sandbox;

/// A process that holds a namespace, and has said that it is in it.
struct Computer(Process);

impl Computer {
    fn start(mut unshare: Command) -> Self {
        let (process, line) = first_line(unshare.args(["sh", "-c", "echo ready; exec cat"]));
        assert_eq!(line, "ready", "this test needs user and network namespaces, as `unshare -rn` makes them");
        Self(process)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--preserve-credentials", "-U", "-n", "-t", &self.0.0.id().to_string(), program]);
        command
    }

    fn ip(&self, arguments: &str) {
        let path = format!("{}:/usr/sbin:/sbin", std::env::var("PATH").unwrap());
        let status = self.command("ip").args(arguments.split(' ')).env("PATH", path).status().unwrap();
        assert!(status.success(), "ip {arguments}");
    }

    fn connect(&self, device: &str, address: &str) {
        self.ip(&format!("address add {address}/24 dev {device}"));
        self.ip(&format!("link set {device} up"));
    }

    fn sward(&self, home: &Sandbox, arguments: &[&str]) -> (Process, String) {
        let mut command = self.command(env!("CARGO_BIN_EXE_sward"));
        first_line(command.args(arguments).current_dir(home.path("")).env("SWARD_STATE_DIR", home.path(".state")))
    }
}

/// Empty if the process ends without one.
fn first_line(command: &mut Command) -> (Process, String) {
    let mut process = Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next();
    (process, line.transpose().unwrap().unwrap_or_default())
}

#[test]
fn lan_lets_another_computer_in_past_the_virtual_adapters() {
    let mut unshare = Command::new("unshare");
    unshare.arg("-rn");
    let teacher = Computer::start(unshare);
    let mut unshare = teacher.command("unshare");
    unshare.arg("-n");
    let student = Computer::start(unshare);
    teacher.ip("link set lo up");
    // Those of VirtualBox and VMware as Windows names them, then by their names on Linux, then one without a router.
    for (index, (name, hardware, address)) in [
        ("Ethernet2", "0a:00:27:00:00:0c", "192.168.99.7"),
        ("Ethernet3", "00:50:56:c0:00:08", "192.168.80.7"),
        ("Ethernet4", "02:00:00:00:00:01", "192.168.56.1"),
        ("vboxnet0", "02:00:00:00:00:02", "192.168.57.7"),
        ("docker0", "02:00:00:00:00:03", "172.17.0.7"),
        ("eth0", "02:00:00:00:00:04", "169.254.3.3"),
    ]
    .into_iter()
    .enumerate()
    {
        teacher.ip(&format!("link add {name} address {hardware} type veth peer name end{index}"));
        teacher.ip(&format!("link set end{index} up"));
        teacher.connect(name, address);
    }
    // A campus may well hand out public addresses.
    let peer = student.0.0.id();
    teacher.ip(&format!("link add wlan0 address 02:00:00:00:00:05 type veth peer name wlan1 netns {peer}"));
    teacher.connect("wlan0", "203.0.113.7");
    student.connect("wlan1", "203.0.113.8");

    let (teachers_home, home) = (course(), Sandbox::with(&[]));
    let serve = ["serve", "course", "--json", "--size", "16x16"];
    let (server, links) = teacher.sward(&teachers_home, &[&serve[..], &["--lan"]].concat());
    let links: Value = serde_json::from_str(&links).unwrap();
    assert_eq!(links["url"], "http://203.0.113.7:4747");
    let join = || student.sward(&home, &["join", links["student"].as_str().unwrap(), "mine", "--files-only"]).1;
    assert!(join().starts_with("Following"));
    assert_eq!(home.read("mine/shaders/paint/main.wgsl"), SHADER);

    drop(server);
    let (_server, links) = teacher.sward(&teachers_home, &serve);
    assert!(links.contains("http://127.0.0.1:4747"), "{links}");
    assert_eq!(join(), "", "without --lan, nobody else gets in");
}
