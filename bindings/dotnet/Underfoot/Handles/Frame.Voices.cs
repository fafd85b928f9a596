#nullable enable
using System.Numerics;
using static Underfoot.Native;

namespace Underfoot
{
    public sealed unsafe partial class Frame
    {
        /// <summary>Limits how many sounds and loops play at once, by their effects' property <c>priority</c> and then
        /// by distance. With -1, as at first, there is no limit. A clip with a volume under 0.05 gets only a voice
        /// that is spare.</summary>
        public void SetVoiceBudget(int voices) => Check(uf_frame_set_voice_budget(this, voices));

        /// <summary>Says where the listener is.</summary>
        public void SetListener(Vector3 position) => Check(uf_frame_set_listener(this, &position));

        /// <summary>Sets for how many seconds a sound keeps its voice: 0.25 at first.</summary>
        public void SetVoiceHold(float seconds) => Check(uf_frame_set_voice_hold(this, seconds));
    }
}
