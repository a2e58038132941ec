/* Companies go to the two armies in turn, on either side of the road. Each follows a banner, and raises dust. */
#include "demos/battle/battle.h"

enum { FILES = 7, RANKS = 9, COMPANY = FILES * RANKS, BATCH = 1024 };
enum { SOLDIERS, BEARERS, DUST, CROWD_COUNT };

#define FILE_GAP 1.15f
#define RANK_GAP 1.45f
#define ROAD_GAP 17.0f

typedef struct Armies {
    const tuss_terrain *terrain;
    tuss_crowd *crowds[CROWD_COUNT];
    size_t counts[CROWD_COUNT];
    double march_seconds;
    vec2s starts[]; /* x and z, of each crowd in turn */
} Armies;

typedef struct Unit {
    vec2s start;
    tuss_outfit outfit;
    tuss_play play;
} Unit;

/* Where a company's banner is. The wings hang back. */
static vec2s company_start(size_t company, size_t abreast, float front) {
    float column = (float)(company / 2 % abreast);
    float row = floorf((float)company / 2 / (float)abreast);
    return (vec2s){{(company % 2 ? 1.0f : -1.0f) * (ROAD_GAP + column * (FILES * FILE_GAP + 4)),
                    front + row * (RANKS * RANK_GAP + 7) + 3 * column}};
}

static Unit recruit(Dice *dice, int crowd, size_t index, size_t abreast, float front) {
    static const size_t company_sizes[] = {[SOLDIERS] = COMPANY, [BEARERS] = 1, [DUST] = 1};
    size_t company = index / company_sizes[crowd];
    size_t rank = index % company_sizes[crowd] / FILES;
    vec3s luck = roll_point(dice);
    vec3s color = times(linear(company % 2 ? 0x2c5cc4 : 0xc42820), 1 + 0.18f * luck.y);
    Unit unit = {company_start(company, abreast, front),
                 {{color.x, color.y, color.z}, roll(dice, 0.95f, 1.05f)},
                 {.phase = fraction(0.37f * (float)company + 0.07f * luck.y)}};
    if (crowd == SOLDIERS) {
        unit.start.x += ((float)(index % FILES) - (FILES - 1) / 2.0f) * FILE_GAP + 0.13f * luck.x;
        unit.start.y += 2.5f + (float)rank * RANK_GAP + 0.18f * luck.z;
    } else if (crowd == DUST) {
        unit.start = glms_vec2_add(unit.start, (vec2s){{luck.x, RANKS * RANK_GAP + luck.z}});
        unit.outfit = (tuss_outfit){{0.5f, 0.44f, 0.3f}, 3.6f, TUSS_INSTANCE_NO_CAST_SHADOW};
        unit.play = (tuss_play){CLIP_DUST, roll(dice, 0, 1)};
    }
    return unit;
}

/* The cheer is ordered now, and begins by itself at the halt. */
static tuss_result enlist(const Armies *armies, int crowd, size_t index, Unit unit) {
    tuss_play cheer = {CLIP_CHEER, fraction(7 * unit.play.phase), .delay = (float)armies->march_seconds, .blend = 0.4f};
    tuss_result result = tuss_crowd_dress(armies->crowds[crowd], index, &unit.outfit, 0, 1);
    if (result == TUSS_OK)
        result = tuss_crowd_play(armies->crowds[crowd], index, &unit.play, 0, 1);
    return result == TUSS_OK && crowd != DUST ? tuss_crowd_play(armies->crowds[crowd], index, &cheer, 0, 1) : result;
}

void muster_armies(Workshop *workshop, uint32_t soldiers, float front, float halt) {
    size_t companies = (soldiers + COMPANY - 1) / COMPANY;
    size_t abreast = (size_t)ceil(0.6 * sqrt((double)companies));
    size_t units = soldiers + 2 * companies;
    Armies *armies = workshop_allocate(workshop, 1, sizeof *armies + units * sizeof *armies->starts);
    if (!armies)
        return;
    workshop->tally.state = armies;
    *armies =
        (Armies){workshop->tally.terrain, .counts = {soldiers, companies, companies}, (front - halt) / MARCH_SPEED};
    vec2s *start = armies->starts;
    for (int crowd = 0; crowd < CROWD_COUNT; crowd++) {
        size_t count = armies->counts[crowd];
        armies->crowds[crowd] =
            crowd == DUST ? make_plumes(workshop, count, 0.2f) : make_soldiers(workshop, count, crowd == BEARERS);
        for (size_t i = 0; i < count && workshop->result == TUSS_OK; i++) {
            Unit unit = recruit(&workshop->dice, crowd, i, abreast, front);
            *start++ = unit.start;
            workshop->result = enlist(armies, crowd, i, unit);
        }
    }
    if (workshop->result == TUSS_OK)
        workshop->result = move_armies(armies, 0);
}

tuss_result move_armies(void *state, double seconds) {
    const Armies *armies = state;
    float way = MARCH_SPEED * (float)fmin(fmax(seconds, 0), armies->march_seconds);
    const vec2s *start = armies->starts;
    tuss_result result = TUSS_OK;
    for (int crowd = 0; crowd < CROWD_COUNT; crowd++)
        for (size_t first = 0; first < armies->counts[crowd] && result == TUSS_OK; first += BATCH) {
            tuss_place places[BATCH];
            size_t count = 0;
            for (; count < BATCH && first + count < armies->counts[crowd]; count++, start++) {
                tuss_ground ground = {0};
                tuss_terrain_get_ground(armies->terrain, start->x, start->y - way, &ground);
                places[count] =
                    (tuss_place){{start->x, (float)ground.position[1], start->y - way}, crowd == DUST ? 0 : TURN / 2};
            }
            result = tuss_crowd_move(armies->crowds[crowd], first, places, 0, count);
        }
    return result;
}
