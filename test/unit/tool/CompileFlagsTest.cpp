#include "tool/flags/CompileFlags.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>
#include <random>

namespace smem::tool {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

llvm::Expected<CompileFlags> tryCommand(llvm::StringRef Command) {
  std::vector<std::string> Words;
  for (const llvm::StringRef Word : llvm::split(Command, ' '))
    Words.push_back(Word.str());
  return translateCommand(Words, "/no/such/folder");
}

CompileFlags translate(llvm::StringRef Command) { return llvm::cantFail(tryCommand(Command)); }
std::string kept(llvm::StringRef Command) { return llvm::join(translate(Command).Clang, " "); }

TEST(CompileFlags, EverySpellingOfAValue) {
  EXPECT_EQ(kept("nvcc -Ia -I b -I=c --include-path d --include-path=e,f"),
            "-I a -I b -I c -I d -I e -I f");
  EXPECT_EQ(kept("nvcc -isystem=a -isystem b -isystemc --system-include=d"),
            "-isystem a -isystem b -isystem c -isystem d");
  EXPECT_EQ(kept("nvcc --pre-include a.h -include b.h --std c++17"),
            "-include a.h -include b.h -std=c++17");
}

TEST(CompileFlags, CommasSplitMacrosAsInTheCompiler) {
  EXPECT_EQ(kept("nvcc -DA=1,B=2"), "-D A=1 -D B=2");
  EXPECT_EQ(kept(R"(nvcc -DA=x\,y -DS="a,b" -DF(a,b)=a)"), R"(-D A=x,y -D S="a,b" -D F(a,b)=a)");
  EXPECT_EQ(kept(R"(nvcc -DS=\"a\,b\" -DT="c\,d")"), R"(-D S="a,b" -D T="c,d")");
  EXPECT_EQ(kept("clang++ -DA=x,y"), "-D A=x,y");
  EXPECT_EQ(kept("nvcc -DSIZES=1,2"), "-D SIZES=1,2");
}

TEST(CompileFlags, DroppedFlagsSwallowOnlyTheirOwnValues) {
  EXPECT_EQ(kept("nvcc -G -DA -lineinfo -Werror all-warnings -Werror -DB -Xptxas -DC -t=0 -t4 "
                 "-ccbin g++ --threads 2 -maxrregcount=64 -MD -MT a.o -MF a.d -c a.cu -o a.o"),
            "-D __CUDACC_DEBUG__ -D A -D B");
}

TEST(CompileFlags, HostOptionsKeepMacrosAndPaths) {
  EXPECT_EQ(kept("nvcc -Xcompiler=-fPIC,-DA,-Ib,-std=gnu++11 --compiler-options -UC"),
            "-D A -I b -U C");
  EXPECT_EQ(kept("nvcc -Xcompiler -isystem -Xcompiler dir"), "-isystem dir");
  EXPECT_EQ(kept(R"(nvcc -Xcompiler -DA=1\,2,-DB -Xcompiler "-DC=3,4")"), "-D A=1,2 -D B -D C=3,4");
}

TEST(CompileFlags, ClangPassesFlagsOnToTheDeviceSide) {
  EXPECT_EQ(kept("clang++ -Xarch_device -DA -Xarch_host -DB"), "-D A");
  EXPECT_EQ(kept("clang++ -Wp,-DA=1,-Ib -Xpreprocessor -UC"), "-D A=1 -I b -U C");
}

TEST(CompileFlags, Targets) {
  EXPECT_THAT(translate("nvcc --generate-code=arch=compute_75,code=[compute_75,sm_75] "
                        "-gencode arch=compute_90a,code=sm_90a -arch sm_100f")
                  .Targets,
              ElementsAre("sm_75", "sm_90a", "sm_100f"));
  EXPECT_THAT(translate("clang++ --cuda-gpu-arch=sm_86").Targets, ElementsAre("sm_86"));
  EXPECT_THAT(translate("nvcc -arch=native -gencode arch=compute_52,code=sm_52").Targets,
              IsEmpty());
}

TEST(CompileFlags, RelocatableCode) {
  EXPECT_EQ(kept("nvcc -rdc=true"), "-fgpu-rdc -D __CUDACC_RDC__");
  EXPECT_EQ(kept("nvcc -dc a.cu"), "-fgpu-rdc -D __CUDACC_RDC__");
  EXPECT_EQ(kept("nvcc --relocatable-device-code false"), "");
}

TEST(CompileFlags, CompilerBehindALauncher) {
  EXPECT_EQ(translate("ccache /opt/cuda/bin/nvcc -c a.cu").Compiler, "/opt/cuda/bin/nvcc");
  EXPECT_EQ(translate("cmake -E env A=/bin/clang sccache nvcc -c a.cu").Compiler, "nvcc");
  EXPECT_EQ(kept("wrapper -DA -ccbin clang++ -DB"), "-D A -D B");
}

TEST(CompileFlags, UnknownFlagsAreListedUnlessForwarded) {
  EXPECT_THAT(translate("nvcc --no-such-flag -O3 -fPIC").Unknown, ElementsAre("--no-such-flag"));
  EXPECT_THAT(translate("nvcc --no-such-flag -forward-unknown-to-host-compiler").Unknown,
              IsEmpty());
}

TEST(CompileFlags, ErrorsNameTheCause) {
  EXPECT_EQ(llvm::toString(tryCommand("nvcc -I").takeError()), "compiler flag '-I' needs a value");
  EXPECT_THAT(llvm::toString(tryCommand("nvcc --options-file a.rsp").takeError()),
              testing::HasSubstr("cannot read response file '/no/such/folder/a.rsp'"));
}

// Whatever comes in, what comes out is in Clang's spelling: translating it again changes nothing.
TEST(CompileFlags, Fuzz) {
  static constexpr llvm::StringLiteral Pieces[] = {
      " -",      " --", " ",       "=",    ",",   "\\",   "\"",  "(",      ")",       "D",
      "I",       "x",   "t",       "arch", "sm_", "90",   "std", "iquote", "isystem", "Xcompiler",
      "gencode", "rdc", "sysroot", "G",    "o",   "\xFF", "a",   "Xptxas", "include", "dc"};
  std::mt19937 Random(1);
  unsigned Accepted = 0;
  for (unsigned Round = 0; Round < 20000; ++Round) {
    std::string Command = "nvcc -";
    for (unsigned Left = Random() % 12; Left > 0; --Left)
      Command += Pieces[Random() % std::size(Pieces)];
    std::optional<CompileFlags> First = llvm::expectedToOptional(tryCommand(Command));
    if (!First)
      continue;
    ++Accepted;
    std::vector<std::string> Again = First->Clang;
    Again.insert(Again.begin(), "clang++");
    const std::optional<CompileFlags> Second =
        llvm::expectedToOptional(translateCommand(Again, "/"));
    ASSERT_TRUE(Second) << Command;
    ASSERT_EQ(Second->Clang, First->Clang) << Command;
  }
  EXPECT_GT(Accepted, 10000U);
}

} // namespace
} // namespace smem::tool
