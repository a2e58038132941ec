/* Smoke as a figure: each puff is three crossed, blended cards on a joint, which swells as it rises and then dwindles.
 */
#include "demos/battle/battle.h"

#include "demos/shapes.h"

enum { PUFFS = 9, PUFF_TEXELS = 64 };

static const tuss_clip_desc clips[] = {[CLIP_SMOKE] = {"smoke", 18}, [CLIP_DUST] = {"dust", 6}};

static tuss_material make_smoke(Workshop *workshop, float opacity) {
    uint8_t pixels[PUFF_TEXELS][PUFF_TEXELS][4];
    for (int row = 0; row < PUFF_TEXELS; row++)
        for (int column = 0; column < PUFF_TEXELS; column++) {
            float u = ((float)column + 0.5f) / PUFF_TEXELS;
            float v = ((float)row + 0.5f) / PUFF_TEXELS;
            float billow = fractal(5 * u, 5 * v, 3, 0, 3);
            uint8_t *texel = pixels[row][column];
            texel[0] = texel[1] = texel[2] = (uint8_t)(215 + 40 * billow);
            texel[3] = (uint8_t)(255 * billow * ease(0.5f, 0.05f, hypotf(u - 0.5f, v - 0.5f)));
        }
    tuss_material_desc desc = {{1, 1, 1, opacity}, .alpha = TUSS_ALPHA_BLEND};
    desc.maps[TUSS_MAP_COLOR].texture =
        workshop_texture(workshop, &(tuss_texture_desc){pixels[0][0], PUFF_TEXELS, PUFF_TEXELS});
    return workshop_material(workshop, &desc);
}

static void pose_plume(void *user, uint32_t clip, double seconds, tuss_pose pose) {
    (void)user;
    for (int puff = 0; puff < PUFFS; puff++) {
        float age = fraction((float)(seconds / clips[clip].duration) + (float)puff / PUFFS);
        vec3s drift = xyz(0.9f * age * age + 0.25f * age * sinf(5.0f * (float)puff), 2.6f * age, -0.4f * age * age);
        if (clip == CLIP_DUST)
            drift = xyz(sinf(2.4f * (float)puff) + 0.4f * age, 0.1f + 0.25f * age, cosf(4.1f * (float)puff) + age);
        float size = 1e-3f + (0.22f + 0.5f * age) * ease(0, 0.08f, age) * ease(1, 0.75f, age);
        pose.joints[puff] = joint_from_matrix(glms_scale_uni(glms_translate_make(drift), size));
    }
}

tuss_crowd *make_plumes(Workshop *workshop, size_t count, float opacity) {
    workshop->pen.material = make_smoke(workshop, opacity);
    for (int puff = 0; puff < PUFFS; puff++) {
        workshop->pen.joint = (uint16_t)puff;
        for (int side = 0; side < 6; side++) {
            float yaw = TURN * (float)side / 6 + (float)puff;
            shape_card(workshop, grey(0), xyz(cosf(yaw), 0, sinf(yaw)), xyz(0, 1, 0), xyz(0, 1, 0));
        }
    }
    tuss_figure_desc desc = {
        .joint_count = PUFFS, .clips = clips, .clip_count = COUNT_OF(clips), .pose = pose_plume, .tolerance = 0.01f};
    return workshop_crowd(workshop, desc, TUSS_TEAM_EVERYWHERE, count);
}
