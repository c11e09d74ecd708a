/* Tells the host of a fault, with the calls that were open then. */
#include "machine.h"

enum { MAX_MUTES = 1024 };
/* In a mute's `access`, this drops the write. Only the fuzzer's search asks for that. */
enum { DROPPED = 0x80 };

/* The *site* of a fault is the innermost place in the game's own C, if any led to it. */
typedef struct {
    uint32_t site;
    Origin origin;
    uint8_t fault, access;
} FaultKey;

/* No save state holds this. binding.py mirrors it. */
typedef struct {
    FaultKey key;
    uint32_t place, rom_offset;
    uint16_t pc, address, locals_end;
    uint8_t line, depth, bank; /* `bank` is that of the RAM at `address`. */
    OpenCall calls[MAX_OPEN_CALLS];
    uint32_t mute_count;
    FaultKey mutes[MAX_MUTES]; /* Faults that the host knows, and that stop no run. */
} Incident;

static Incident incident;

static uint32_t site_of(const Machine *m, uint32_t place, unsigned depth)
{
    uint32_t site = place;
    for (; !in_c(site); site = m->calls[depth].from)
        if (!depth-- || m->calls[depth].way == BY_INTERRUPT || m->calls[depth].way == BY_HOST)
            return place;
    return site;
}

static const FaultKey *mute_of(FaultKey key)
{
    for (const FaultKey *mute = incident.mutes; mute < incident.mutes + incident.mute_count; mute++)
        if (mute->site == key.site && mute->origin == key.origin && mute->fault == key.fault &&
            (mute->access & ~DROPPED) == key.access)
            return mute;
    return NULL;
}

static void report_calls(const Machine *m, uint32_t place, unsigned depth)
{
    incident.place = place;
    incident.pc = m->instruction;
    incident.rom_offset = m->p.rom_offset;
    incident.depth = depth;
    memcpy(incident.calls, m->calls, depth * sizeof *m->calls);
}

static uint8_t ram_bank_at(const Machine *m, uint16_t address)
{
    if (address < SRAM_START)
        return m->vram_offset / VRAM_BANK_SIZE;
    return address < WRAM_START ? m->cartridge.sram_offset / SRAM_BANK_SIZE
                                : m->wram_offset / WRAM_BANK_SIZE;
}

/* One access gives one fault. What happens after the power has failed gives none. */
OUT_OF_LINE void fault_in(Machine *m, FaultKey key, unsigned depth, uint16_t address)
{
    if (!checks(m, key.fault) || m->stop & STOP_FAULT || m->faulted_at == m->p.dots ||
        m->p.sram_writes > m->p.last_sram_write)
        return;
    m->faulted_at = m->p.dots;
    uint32_t place = key.site;
    key.site = site_of(m, place, depth);
    const FaultKey *mute = mute_of(key);
    if (mute) {
        m->drops_write = mute->access & DROPPED;
        return;
    }
    m->stop |= STOP_FAULT;
    m->needs_care = true;
    report_calls(m, place, depth);
    incident.key = key;
    incident.address = address;
    incident.bank = ram_bank_at(m, address);
    incident.line = m->lcd.line;
}

OUT_OF_LINE void pointer_fault(Machine *m, Fault fault, Origin origin, Access access,
                               uint16_t address)
{
    fault_in(m, (FaultKey){place_of(m, m->instruction), origin, fault, access}, m->p.depth,
             address);
}

OUT_OF_LINE void fault(Machine *m, Fault fault, uint16_t address)
{
    if (checks(m, fault))
        pointer_fault(m, fault, NO_ORIGIN, READS, address);
}

static bool refused(Machine *m, bool locked, Fault kind, uint16_t address)
{
    if (locked)
        fault(m, kind, address);
    return locked;
}
