/* A spearman in rigid pieces, 1.85 m tall, who faces +Z. What has an alpha of 1 takes his army's colour. */
#include "demos/battle/battle.h"

#include "demos/shapes.h"

#include <string.h>

enum { BANNER_STRIPS = 4 };
enum {
    BODY,
    SPEAR_ARM,
    SHIELD_ARM,
    THIGHS,
    SHINS = THIGHS + 2,
    BANNER = SHINS + 2,
    JOINT_COUNT = BANNER + BANNER_STRIPS
};

#define HIP 0.92f
#define KNEE 0.5f
#define SHOULDER 1.42f
#define STRIP_WIDTH 0.32f
#define STEEL 0xb4bac2
#define LEATHER 0x4a3222
#define SKIN 0xd9a27c
#define BRASS 0xd8ac48

static const tuss_clip_desc clips[] = {[CLIP_MARCH] = {"march", 1.1}, [CLIP_CHEER] = {"cheer", 1.4}};
static const vec3s grip = {{-0.3f, 1.16f, 0.3f}};

static void use_own(Workshop *workshop, uint32_t color) {
    workshop->pen.color = linear(color);
    workshop->pen.alpha = 0;
}

static void use_team(Workshop *workshop, float shade) {
    workshop->pen.color = grey(shade);
    workshop->pen.alpha = 1;
}

/* An ellipsoid, from its top down to `share` of the way round to its bottom. */
typedef struct Dome {
    vec3s centre, radii;
    float share;
} Dome;

static Vertex dome_vertex(const void *context, float u, float v) {
    const Dome *dome = context;
    float down = (1 - v) * dome->share * TURN / 2;
    vec3s out = xyz(sinf(down) * sinf(fraction(u) * TURN), cosf(down), sinf(down) * cosf(fraction(u) * TURN));
    return (Vertex){plus(dome->centre, glms_vec3_mul(out, dome->radii)),
                    glms_normalize(glms_vec3_div(out, dome->radii)), .color = grey(1)};
}

static void draw_dome(Workshop *workshop, vec3s centre, vec3s radii, float share) {
    bool is_small = glms_vec3_max(radii) < 0.1f;
    shape_grid(workshop, is_small ? 6 : 12, is_small || share < 1 ? 3 : 6, dome_vertex, &(Dome){centre, radii, share});
}

static void draw_leg(Workshop *workshop, uint16_t side) {
    float x = side ? 0.1f : -0.1f;
    workshop->pen.joint = THIGHS + side;
    use_own(workshop, 0x5c554a);
    shape_tube(workshop, xyz(x, KNEE, 0), xyz(x, HIP, 0), 0.068f, 0.09f, 7);
    draw_dome(workshop, xyz(x, KNEE, 0), grey(0.076f), 1);
    workshop->pen.joint = SHINS + side;
    use_own(workshop, LEATHER);
    shape_tube(workshop, xyz(x, 0.05f, 0), xyz(x, KNEE, 0), 0.052f, 0.072f, 7);
    draw_dome(workshop, xyz(x, 0.05f, 0.05f), xyz(0.062f, 0.06f, 0.145f), 1);
}

static void draw_body(Workshop *workshop) {
    workshop->pen.joint = BODY;
    use_team(workshop, 0.85f);
    shape_tube(workshop, xyz(0, 0.66f, 0), xyz(0, 1.06f, 0), 0.27f, 0.17f, 12);
    use_team(workshop, 1);
    draw_dome(workshop, xyz(0, 1.23f, 0), xyz(0.215f, 0.31f, 0.175f), 1);
    use_own(workshop, LEATHER);
    shape_tube(workshop, xyz(0, 1.0f, 0), xyz(0, 1.07f, 0), 0.19f, 0.185f, 12);
    shape_tube(workshop, xyz(0.3f, 0.5f, -0.3f), xyz(0.2f, 1.08f, 0.1f), 0.02f, 0.03f, 4);
    use_own(workshop, 0x7c828a);
    draw_dome(workshop, xyz(0, 1.41f, 0), xyz(0.22f, 0.14f, 0.165f), 0.5f);
    draw_dome(workshop, xyz(0, 1.63f, -0.025f), xyz(0.118f, 0.14f, 0.115f), 1);
    use_own(workshop, SKIN);
    draw_dome(workshop, xyz(0, 1.635f, 0.025f), xyz(0.09f, 0.098f, 0.095f), 1);
    use_own(workshop, STEEL);
    draw_dome(workshop, xyz(0, 1.7f, 0), xyz(0.125f, 0.15f, 0.13f), 0.5f);
    shape_tube(workshop, xyz(0, 1.675f, 0), xyz(0, 1.72f, 0), 0.2f, 0.12f, 12);
    use_own(workshop, 0x50545a);
    shape_tube(workshop, xyz(0, 1.69f, 0), xyz(0, 1.675f, 0), 0.1f, 0.2f, 12);
}

static void draw_arm(Workshop *workshop, vec3s hand) {
    vec3s shoulder = xyz(copysignf(0.23f, hand.x), SHOULDER, 0);
    vec3s elbow = xyz(copysignf(0.29f, hand.x), 1.14f, 0.02f);
    use_own(workshop, STEEL);
    draw_dome(workshop, shoulder, grey(0.092f), 1);
    use_own(workshop, 0x7c828a);
    shape_tube(workshop, elbow, shoulder, 0.055f, 0.068f, 6);
    draw_dome(workshop, elbow, grey(0.062f), 1);
    use_own(workshop, LEATHER);
    shape_tube(workshop, hand, elbow, 0.042f, 0.056f, 6);
    use_own(workshop, SKIN);
    draw_dome(workshop, hand, grey(0.055f), 1);
}

static void draw_shield(Workshop *workshop) {
    mat4s before = workshop->pen.model_from_pen;
    pen_move(workshop, xyz(0.31f, 1.1f, 0.25f), 0.7f);
    workshop->pen.model_from_pen = glms_rotate_x(workshop->pen.model_from_pen, TURN / 4);
    use_team(workshop, 0.9f);
    draw_dome(workshop, grey(0), xyz(0.3f, 0.07f, 0.36f), 0.5f);
    use_own(workshop, BRASS);
    draw_dome(workshop, xyz(0, 0.06f, 0), grey(0.075f), 0.5f);
    workshop->pen.model_from_pen = glms_rotate_x(workshop->pen.model_from_pen, TURN / 2);
    use_own(workshop, 0x9a7448);
    draw_dome(workshop, grey(0), xyz(0.3f, 0.01f, 0.36f), 0.5f);
    workshop->pen.model_from_pen = before;
}

static void draw_spear(Workshop *workshop, float top, float radius, uint32_t color) {
    use_own(workshop, color);
    shape_tube(workshop, xyz(grip.x, 0.4f, grip.z), xyz(grip.x, top, grip.z), radius, 0.9f * radius, 5);
    use_own(workshop, 0xe4e8ec);
    shape_tube(workshop, xyz(grip.x, top, grip.z), xyz(grip.x, top + 0.08f, grip.z), 0.018f, 0.045f, 4);
    shape_tube(workshop, xyz(grip.x, top + 0.08f, grip.z), xyz(grip.x, top + 0.34f, grip.z), 0.045f, 0.002f, 4);
}

/* It flies toward +X, and each strip ends on the next one's joint, so the cloth does not tear. */
static void draw_banner(Workshop *workshop, float top) {
    const float edges[] = {0, 0.1f, 0.85f, 0.95f};
    for (size_t band = 0; band + 1 < COUNT_OF(edges); band++) {
        band == 1 ? use_team(workshop, 1) : use_own(workshop, BRASS);
        for (int face = -1; face <= 1; face += 2)
            for (uint32_t strip = 0; strip <= BANNER_STRIPS; strip++) {
                workshop->pen.joint = (uint16_t)(strip ? BANNER + strip - 1 : SPEAR_ARM);
                Vertex vertex = {xyz(grip.x + STRIP_WIDTH * (float)strip, top - edges[band + (face > 0)], grip.z),
                                 xyz(0, 0, (float)face), .color = grey(1)};
                uint32_t first = workshop_vertex(workshop, vertex);
                vertex.position.y = top - edges[band + (face < 0)];
                workshop_vertex(workshop, vertex);
                if (strip > 0) {
                    workshop_triangle(workshop, first - 2, first, first + 1);
                    workshop_triangle(workshop, first - 2, first + 1, first - 1);
                }
            }
    }
}

tuss_joint joint_from_matrix(mat4s matrix) {
    tuss_joint joint;
    for (int column = 0; column < 4; column++)
        memcpy(joint.columns[column], matrix.raw[column], sizeof joint.columns[column]);
    return joint;
}

/* A positive angle swings what hangs from that height forward. */
static mat4s swung(mat4s parent, float height, float angle) {
    return glms_translate_y(glms_rotate_x(glms_translate_y(parent, height), -angle), -height);
}

static void pose_soldier(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    float beat = (float)(seconds / clips[clip].duration) * TURN;
    float stride = clip == CLIP_MARCH ? 1 : 0;
    float cheer = (1 - stride) * (0.5f - 0.5f * cosf(beat));
    mat4s hips = glms_translate_make(xyz(0, -0.05f * stride * sinf(beat) * sinf(beat), 0));
    mat4s body = glms_rotate_y(swung(hips, HIP, 0.1f * cheer - 0.05f * stride), 0.07f * stride * sinf(beat));
    mat4s arm = swung(body, SHOULDER, 0.1f + 0.06f * stride * sinf(beat) + 0.55f * cheer);
    pose.joints[BODY] = joint_from_matrix(body);
    pose.joints[SPEAR_ARM] = joint_from_matrix(arm);
    pose.joints[SHIELD_ARM] = joint_from_matrix(swung(body, SHOULDER, 0.9f * cheer - 0.12f * stride * sinf(beat)));
    for (int side = 0; side < 2; side++) {
        float step = beat + (side ? 0 : TURN / 2);
        float lift = fmaxf(cosf(step + 0.5f), 0);
        mat4s thigh = swung(hips, HIP, stride * (0.42f * sinf(step) + 0.08f) + (1 - stride) * (side ? 0.15f : -0.1f));
        pose.joints[THIGHS + side] = joint_from_matrix(thigh);
        pose.joints[SHINS + side] = joint_from_matrix(swung(thigh, KNEE, -0.1f - 0.85f * stride * lift * lift));
    }
    for (int strip = 0; strip < BANNER_STRIPS; strip++) {
        float along = (float)strip + 1;
        vec3s hinge = xyz(grip.x + STRIP_WIDTH * along, 0, grip.z);
        vec3s wave = xyz(0, -0.012f * along * along, 0.05f * along * sinf(beat - 1.5f * along));
        mat4s cloth = glms_rotate_y(glms_translate(arm, plus(hinge, wave)), 0.6f * cosf(beat - 1.5f * along));
        pose.joints[BANNER + strip] = joint_from_matrix(glms_translate(cloth, times(hinge, -1)));
    }
}

tuss_crowd *make_soldiers(Workshop *workshop, size_t count, bool bear_banners) {
    workshop->pen.material = workshop_plain_material(workshop, grey(1), 0.45f);
    draw_body(workshop);
    draw_leg(workshop, 0);
    draw_leg(workshop, 1);
    workshop->pen.joint = SHIELD_ARM;
    draw_arm(workshop, xyz(0.24f, 1.12f, 0.24f));
    draw_shield(workshop);
    workshop->pen.joint = SPEAR_ARM;
    draw_arm(workshop, grip);
    if (bear_banners) {
        draw_spear(workshop, 4.3f, 0.04f, 0x2c1c14); /* stout and dark, to show against the grass from afar */
        draw_banner(workshop, 4.25f);
    } else {
        draw_spear(workshop, 2.75f, 0.02f, 0xa88050);
    }
    tuss_figure_desc desc = {
        .joint_count = JOINT_COUNT, .clips = clips, .clip_count = COUNT_OF(clips), .pose = pose_soldier};
    return workshop_crowd(workshop, desc, TUSS_TEAM_BY_ALPHA, count);
}
