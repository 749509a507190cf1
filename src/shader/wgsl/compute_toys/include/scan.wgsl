// The sum of a workgroup's values up to each thread's own. The shader defines SCAN_TYPE and SCAN_WORKGROUP_SIZE.

var<workgroup> toy_partial_sums: array<SCAN_TYPE, SCAN_WORKGROUP_SIZE>;

// Each round adds what lies twice as far back as in the round before.
fn scan_pass(thread: u32, own: SCAN_TYPE) -> SCAN_TYPE {
    var total = own;
    for (var reach = 1u; reach < u32(SCAN_WORKGROUP_SIZE); reach *= 2) {
        toy_partial_sums[thread] = total;
        workgroupBarrier();
        if thread >= reach {
            total += toy_partial_sums[thread - reach];
        }
        workgroupBarrier();
    }
    return total;
}
