// Short strings as character codes. A literal in quotes becomes one of these.

struct String {
    len: u32,
    chars: array<u32, STRING_MAX_LEN>,
}

fn strrev(forwards: String) -> String {
    var backwards = forwards;
    for (var left = forwards.len; left > 0; left--) {
        backwards.chars[forwards.len - left] = forwards.chars[left - 1];
    }
    return backwards;
}

// In decimal. The digits come out last first.
fn itoa(number: i32) -> String {
    var backwards: String;
    for (var left = u32(abs(number)); left > 0 || backwards.len == 0; left /= 10) {
        backwards.chars[backwards.len] = 48 + left % 10;
        backwards.len++;
    }
    backwards.chars[backwards.len] = select(0u, 45u, number < 0);
    backwards.len += u32(number < 0);
    return strrev(backwards);
}
