// What an engine brings: an allocator, memory and a pool of threads.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <ctime>
#include <map>
#include <mutex>
#include <thread>
#include <underfoot.hpp>
#include <vector>
#include "../checks.h"

// It checks that each block comes back once, with the size and alignment that it left with.
struct Heap {
    std::mutex mutex;
    std::map<void *, std::pair<size_t, size_t>> blocks;
    size_t allocations = 0, live_bytes = 0, largest = 0;
    size_t refuses_from = SIZE_MAX;

    uf_allocator allocator() { return {allocate, deallocate, this}; }

    static void *allocate(void *user, size_t size, size_t alignment) {
        Heap &heap = *static_cast<Heap *>(user);
        const std::lock_guard<std::mutex> lock(heap.mutex);
        assert(size > 0);
        if (size >= heap.refuses_from) return nullptr;
        void *memory = operator new(size, std::align_val_t(alignment));
        memset(memory, 0xa5, size);
        heap.blocks[memory] = {size, alignment};
        heap.allocations++;
        heap.live_bytes += size;
        heap.largest = std::max(heap.largest, size);
        return memory;
    }

    static void deallocate(void *user, void *memory, size_t size, size_t alignment) {
        Heap &heap = *static_cast<Heap *>(user);
        const std::lock_guard<std::mutex> lock(heap.mutex);
        assert(heap.blocks.at(memory) == std::make_pair(size, alignment));
        heap.blocks.erase(memory);
        heap.live_bytes -= size;
        operator delete(memory, std::align_val_t(alignment));
    }
};

// Aligned bytes that are not zero.
class Block {
public:
    Block(size_t size, size_t alignment) : room_(size + alignment, 0xa5) {
        void *first = room_.data();
        size_t space = room_.size();
        bytes = {static_cast<uint8_t *>(std::align(alignment, size, first, space)), size};
    }

    underfoot::Span<uint8_t> bytes;

private:
    std::vector<uint8_t> room_;
};

class Pool {
public:
    static constexpr uint32_t size = 4;

    Pool() {
        for (uint32_t index = 0; index < size; index++) threads_.emplace_back([this, index] { work(index); });
    }

    ~Pool() {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            is_ending_ = true;
        }
        changed_.notify_all();
        for (std::thread &thread : threads_) thread.join();
    }

    uf_jobs jobs() { return {size, run, this}; }

    // How many threads each did a twentieth or more of the work since this was last asked.
    size_t take_busy_threads() {
        double total = 0;
        for (double seconds : seconds_) total += seconds;
        const auto busy = std::count_if(seconds_, seconds_ + size, [&](double seconds) { return seconds > total / 20; });
        std::fill_n(seconds_, size, 0);
        return busy;
    }

private:
    static void run(void *user, uint32_t count, uf_job job, void *context) {
        Pool &pool = *static_cast<Pool *>(user);
        std::unique_lock<std::mutex> lock(pool.mutex_);
        assert(count > 1 && count <= size);
        pool.job_ = job;
        pool.context_ = context;
        pool.waiting_ = pool.unfinished_ = count;
        pool.changed_.notify_all();
        pool.changed_.wait(lock, [&] { return pool.unfinished_ == 0; });
    }

    static double thread_seconds() {
        timespec time;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec + time.tv_nsec * 1e-9;
    }

    void work(uint32_t index) {
        std::unique_lock<std::mutex> lock(mutex_);
        for (;;) {
            changed_.wait(lock, [&] { return waiting_ > 0 || is_ending_; });
            if (is_ending_) return;
            waiting_--;
            lock.unlock();
            const double start = thread_seconds();
            job_(context_);
            seconds_[index] += thread_seconds() - start;
            lock.lock();
            unfinished_--;
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    uf_job job_ = nullptr;
    void *context_ = nullptr;
    uint32_t waiting_ = 0, unfinished_ = 0;
    bool is_ending_ = false;
    double seconds_[size] = {};
    std::vector<std::thread> threads_;
};

// A scratch with the memory that it is in.
struct OwnedScratch {
    explicit OwnedScratch(const uf_jobs *jobs = nullptr)
        : layout(underfoot::Scratch::layout(jobs ? jobs->count : 1).value()), block(layout.size, layout.alignment),
          scratch(underfoot::Scratch::in_place(block.bytes.data(), layout.size, jobs).value()) {}

    underfoot::Scratch::Layout layout;
    Block block;
    underfoot::Scratch scratch;
};

size_t threads_in_process();
void test_packs(Heap &heap, const char *valley, const char *version_1);
void test_jobs(Heap &heap, const char *valley);
void test_saves(Heap &heap, const char *valley, const char *other_level);
void test_save_files(const char *valley);
void test_own_threads(const char *valley);
