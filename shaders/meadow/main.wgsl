// A meadow of millions of blades, of which a frame draws only those
// that matter. scene.ron lists the passes; read the files in this order.

// Which tiles and blades are worth drawing, and in how much detail.
#include "survey.wgsl"
#include "cull.wgsl"
#include "overview.wgsl"

// From a blade's number to its place and pose, and then to triangles.
#include "grow.wgsl"
#include "sort.wgsl"
#include "plant.wgsl"
#include "draw.wgsl"

// What stands around the grass.
#include "flowers.wgsl"
#include "flock.wgsl"
#include "ground.wgsl"
#include "sky.wgsl"
