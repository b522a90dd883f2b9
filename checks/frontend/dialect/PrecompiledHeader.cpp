#include "checks/frontend/dialect/PrecompiledHeader.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

// A stored header is Clang's AST, our record of it, the AST's size, and a hash of all those.

namespace smem {
namespace {

constexpr size_t WordSize = sizeof(uint64_t);

/// Paths need not be UTF-8, which rules JSON out.
class Writer {
public:
  explicit Writer(std::string &Bytes) : Out(Bytes) {}

  void operator()(uint64_t Number) {
    llvm::support::endian::write(Out, Number, llvm::endianness::little);
  }
  void operator()(const std::string &Text) { Out << Text << '\0'; }
  void operator()(const std::pair<const std::string, uint64_t> &File) {
    (*this)(File.first);
    (*this)(File.second);
  }
  void operator()(const PreprocessorFacts::Skipped &Text) {
    (*this)(Text.File);
    (*this)(Text.Begin);
    (*this)(Text.End);
  }
  template <typename Range> void list(const Range &Items) {
    (*this)(Items.size());
    for (const auto &Item : Items)
      (*this)(Item);
  }

private:
  llvm::raw_string_ostream Out;
};

class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : Data(Bytes, /*IsLittleEndian=*/true, WordSize) {}

  uint64_t number() { return Data.getU64(&Offset); }
  std::string text() { return Data.getCStrRef(&Offset).str(); }
  void list(llvm::function_ref<void()> ReadItem) {
    for (uint64_t Left = number(); Left != 0; --Left)
      ReadItem();
  }

private:
  llvm::DataExtractor Data;
  uint64_t Offset = 0;
};

void writeRecord(const PrecompiledHeader &Header, Writer &Out) {
  Out(Header.SourcePath);
  Out(Header.Source);
  Out.list(Header.Use.Read);
  Out.list(Header.Use.Absent);
  Out(Header.Use.HidClang);
  Out.list(Header.Facts.UserFiles);
  Out.list(Header.Facts.MissingIncludes);
  Out.list(Header.Facts.StoodInFor);
  Out.list(Header.Facts.SkippedText);
}

void readRecord(PrecompiledHeader &Header, Reader In) {
  Header.SourcePath = In.text();
  Header.Source = In.text();
  In.list([&] { Header.Use.Read.insert({In.text(), In.number()}); });
  In.list([&] { Header.Use.Absent.insert(In.text()); });
  Header.Use.HidClang = In.number() != 0;
  In.list([&] { Header.Facts.UserFiles.insert(In.text()); });
  In.list([&] { Header.Facts.MissingIncludes.push_back(In.text()); });
  In.list([&] { Header.Facts.StoodInFor.push_back(In.text()); });
  In.list([&] {
    Header.Facts.SkippedText.push_back(
        {In.text(), static_cast<unsigned>(In.number()), static_cast<unsigned>(In.number())});
  });
}

/// Compares contents, since a copy or a checkout can keep a file's size and time.
bool isCurrent(const FileUse &Use) {
  const auto Unchanged = [](const auto &File) {
    const auto Bytes = llvm::MemoryBuffer::getFile(File.first);
    return Bytes && llvm::xxh3_64bits((*Bytes)->getBuffer()) == File.second;
  };
  return llvm::all_of(Use.Read, Unchanged) &&
         llvm::none_of(Use.Absent,
                       [](const std::string &Path) { return llvm::sys::fs::exists(Path); });
}

} // namespace

std::optional<PrecompiledHeader> loadPrecompiledHeader(llvm::StringRef Path) {
  auto Stored = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!Stored || (*Stored)->getBufferSize() < 2 * WordSize)
    return std::nullopt;
  const llvm::StringRef Bytes = (*Stored)->getBuffer();
  Reader Trailer(Bytes.take_back(2 * WordSize));
  const uint64_t AstSize = Trailer.number();
  if (Trailer.number() != llvm::xxh3_64bits(Bytes.drop_back(WordSize)))
    return std::nullopt;
  PrecompiledHeader Header;
  readRecord(Header, Reader(Bytes.substr(AstSize)));
  if (!isCurrent(Header.Use))
    return std::nullopt;
  Header.Storage = std::move(*Stored);
  Header.Ast = Bytes.take_front(AstSize);
  return Header;
}

void storePrecompiledHeader(const PrecompiledHeader &Header, llvm::StringRef Path) {
  std::string Bytes = Header.Ast.str();
  Writer Out(Bytes);
  writeRecord(Header, Out);
  Out(Header.Ast.size());
  Out(llvm::xxh3_64bits(Bytes));
  if (llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)))
    return;
  llvm::Expected<llvm::sys::fs::TempFile> Temporary =
      llvm::sys::fs::TempFile::create(Path + "-%%%%%%%%.tmp");
  if (!Temporary)
    return llvm::consumeError(Temporary.takeError());
  llvm::raw_fd_ostream File(Temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  File << Bytes;
  const bool Failed = File.has_error();
  File.clear_error();
  llvm::consumeError(Failed ? Temporary->discard() : Temporary->keep(Path));
}

} // namespace smem
