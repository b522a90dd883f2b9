// Runs host code symbolically over the AST. Both arms of an open test are run and then joined, so
// the cost follows the size of the code and not the number of its paths.
#pragma once

#include "checks/frontend/host/CallGraph.h"
#include "checks/frontend/host/CudaCalls.h"
#include "checks/frontend/host/LoopShape.h"
#include "checks/frontend/host/Trace.h"
#include "checks/frontend/host/Types.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"
#include <deque>
#include <map>

namespace smem::host {

enum class Start : uint8_t {
  MainWithoutArguments,
  MainWithArguments,
  FromOutside,
  FromUnfollowedCall, ///< Its callers are in this file, and their guards are not known.
};

/// A call whose operands have been evaluated.
struct Call {
  const clang::Expr *Site = nullptr;
  const clang::FunctionDecl *Callee = nullptr; ///< Null if it could not be told.
  std::optional<Value> Receiver;
  llvm::ArrayRef<const clang::Expr *> Written; ///< Empty for a call that unseen code makes.
  std::vector<Value> Arguments;                ///< For a reference, its address.
};

/// An object with its type and the program's name for it, which may be empty.
struct TypedObject {
  Value Pointer;
  clang::QualType Type;
  std::string Spelling;
};

/// One call in progress.
struct Activation {
  Activation(const clang::FunctionDecl &Function, const clang::Expr *Site, Value This)
      : Function(&Function), Site(Site), This(std::move(This)) {}

  const clang::FunctionDecl *Function;
  const clang::Expr *Site;
  Value This;
  /// The address of each variable, and the value of each `OpaqueValueExpr`.
  llvm::DenseMap<const void *, Value> Bindings;
  /// The object of each variable and temporary. Running its code again uses the same one.
  llvm::DenseMap<const void *, Address> Storage;
  /// The paths that wait at a label or a case, or for the end of a loop, its body or the function.
  std::map<const clang::Stmt *, std::vector<State>> Waiting;
  std::vector<State> Returned;
  const clang::Stmt *BreakTarget = nullptr;
  const clang::Stmt *ContinueTarget = nullptr;
  llvm::DenseMap<const clang::Stmt *, std::set<Region>> LoopWrites;
};

/// What functions of other files return whatever they are given: a constant, or a device's
/// property.
using FixedResults = llvm::DenseMap<const clang::FunctionDecl *, Unknown>;

/// Serves for one run.
class Interpreter {
public:
  Interpreter(clang::ASTContext &AST, CallGraph &Graph,
              const std::set<clang::SourceLocation> &Errors, const FixedResults &Fixed,
              int64_t Steps)
      : AST(AST), Graph(Graph), Errors(Errors), Fixed(Fixed), StepLimit(Steps) {}

  Trace run(const clang::FunctionDecl &Entry, Start How);
  int64_t stepsTaken() const { return Steps; }

private:
  using Action = llvm::function_ref<Value()>;

  /// All that a trial run of a loop changes.
  struct Checkpoint {
    State Before;
    std::map<const clang::Stmt *, std::vector<State>> Waiting;
    size_t Returned = 0;
    size_t Thrown = 0;
    size_t Launches = 0;
  };

  Activation &frame() { return Frames.back(); }
  int64_t size(clang::QualType Type) const { return sizeOf(AST, Type); }
  bool isOutOfSteps() const { return Steps >= StepLimit; }
  void doubt(Doubt Level) { Heap.Now.Missed = std::max(Heap.Now.Missed, Level); }

  // Statements.cpp
  void execute(const clang::Stmt *Code);
  void executeJump(const clang::Stmt &Code);
  void executeBlock(const clang::CompoundStmt &Block);
  void executeIf(const clang::IfStmt &Code);
  void noteSkippedOptIns(const clang::Stmt *Code);
  void executeSwitch(const clang::SwitchStmt &Code);
  void executeTry(const clang::CXXTryStmt &Code);
  void resume(const clang::Stmt *Target);
  void assume(const HostExpr &Condition);
  /// Takes the paths on which `Condition` holds out of the current state.
  State splitOff(const HostExpr &Condition);
  Value branch(const HostExpr &Condition, Action Then, Action Else);
  /// Branches on each choice within `Chosen`.
  Value forEachCase(const Value &Chosen, llvm::function_ref<Value(const Value &)> Run);

  // Loops.cpp
  bool executeLoop(const clang::Stmt &Code);
  void runLoop(const Loop &Parts);
  HostExpr testLoop(const Loop &Parts);
  void runLoopBody(const Loop &Parts);
  bool unrollLaunching(const Loop &Parts);
  bool unrollComputing(const Loop &Parts);
  void summarize(const Loop &Parts);
  /// Moves the counter on by `Turns`, or by an unknown number. False if there is no counter.
  bool advanceCounter(const Loop &Parts, std::optional<int64_t> Turns);
  bool isLong(const Loop &Parts);
  Checkpoint checkpoint();
  void rollBack(Checkpoint To);

  // Variables.cpp
  Address storageFor(const void *Owner, clang::QualType Type);
  void declare(const clang::VarDecl &Variable);
  void declareStatic(const clang::VarDecl &Variable);
  Value addressOf(const clang::ValueDecl &Named);
  Value addressOfGlobal(const clang::VarDecl &Variable);
  void forgetGlobals(bool IncludingInternal);
  void initialize(const Value &Target, clang::QualType Type, const clang::Expr *Initializer);
  void initializeAggregate(const Value &Target, clang::QualType Type,
                           llvm::ArrayRef<clang::Expr *> Parts, const clang::Expr *Filler);
  Value fieldOf(const Value &Object, const clang::FieldDecl &Field);
  Value baseOf(const Value &Object, const clang::CXXRecordDecl *Class,
               const clang::CXXBaseSpecifier &Base);

  // Expressions.cpp. A glvalue evaluates to its address.
  Value evaluate(const clang::Expr *Code);
  Value evaluateNode(const clang::Expr &Code);
  Value evaluateAggregate(const clang::Expr &Code);
  Value evaluateOther(const clang::Expr &Code);
  Value evaluateName(const clang::DeclRefExpr &Code);
  Value evaluateMember(const clang::MemberExpr &Code);
  Value evaluateLambda(const clang::LambdaExpr &Code);
  Value evaluateCast(const clang::CastExpr &Code);
  Value read(const Value &Pointer, const clang::Expr &Place);
  std::optional<Value> foldConstant(const clang::Expr &Code) const;
  HostExpr integerOf(const Value &Held, const clang::Expr &Origin);
  HostExpr truthOf(const clang::Expr *Code);

  // Operators.cpp
  Value evaluateUnary(const clang::UnaryOperator &Code);
  Value evaluateBinary(const clang::BinaryOperator &Code);
  Value evaluateAssignment(const clang::BinaryOperator &Code);
  Value operate(const clang::BinaryOperator &Code, const Value &Left, clang::QualType LeftType);
  Value comparePointers(clang::BinaryOperatorKind Kind, const Value &Left, const Value &Right,
                        const clang::BinaryOperator &Code);
  Value convert(const Value &Held, clang::QualType From, clang::QualType To);

  // Calls.cpp
  Value evaluateCall(const clang::CallExpr &Code);
  void construct(const Value &Target, const clang::CXXConstructExpr &Code);
  Call evaluateArguments(const clang::Expr &Site, llvm::ArrayRef<const clang::Expr *> Written);
  /// The value of an argument, even if it is passed by reference.
  Value valueOf(const Call &Made, size_t Index);
  Value dispatch(const Call &Made);
  bool shouldFollow(const Call &Made);
  Value follow(const Call &Made);
  void bindParameters(const Call &Made);
  void bindCaptures(const clang::CXXRecordDecl &Closure);
  void runInitializers(const clang::CXXConstructorDecl &Constructor);

  // UnseenCode.cpp
  Value skipCall(const Call &Made);
  Value resultOf(const Call &Made, Value Open);
  bool handOver(const Value &Given, clang::QualType Type, const Call &Made);
  void callBack(const clang::FunctionDecl *Function, std::optional<Value> Closure,
                const clang::Expr *Site);
  Value evaluateBroken(const clang::Expr &Code);
  void doubtDroppedCode(clang::SourceLocation After, clang::SourceLocation Before);

  // Ports.cpp
  /// A number or a pointer that a function receives; or with no `Part`, a whole object.
  struct Received {
    Port Where;
    Value Held;
    clang::QualType Type;
    std::string Spelling;
  };
  std::vector<Received> portsOf(const Call &Made);
  void noteQuery(const Call &Made, const Value &Object, const Value &Answer);
  void recordOutsideCall(const Call &Made);
  void nameEntryPorts(const Call &Entry);

  // StandardLibrary.cpp
  std::optional<Value> modelLibraryCall(const Call &Made);
  std::optional<Value> modelBuiltin(const Call &Made, llvm::StringRef Name);
  std::optional<Value> modelArithmetic(const Call &Made, llvm::StringRef Name);
  std::optional<Value> modelFunctionObject(const Call &Made);
  std::optional<Value> modelVector(const Call &Made, clang::QualType Element);
  void constructVector(const Call &Made, clang::QualType Element);

  // Tensors.cpp
  /// `data_ptr<T>()` throws unless the tensor holds `T`, and so is a guard.
  void assumeTensorType(const Call &Made);

  // CudaRuntime.cpp
  std::optional<Value> modelCudaCall(const Call &Made);
  void encodeTensorMap(const Call &Made);
  /// Empty unless the map at this address was encoded in sight.
  std::optional<HostExpr> boxBytesOf(const Value &Map);
  void requireCluster(const Value &Kernel, size_t Axis, const HostValue &Side);
  void modelQuery(const Call &Made, CudaRole Role);
  void recordOptIn(const Value &Kernel, const std::optional<HostValue> &Bytes,
                   const clang::Expr &Site);
  Value deviceProperty(const Value &Held, llvm::StringRef Property, const std::string &Name);

  // LaunchSites.cpp
  using ArgumentSource = llvm::function_ref<std::optional<TypedObject>(unsigned, clang::QualType)>;
  void launchWithChevrons(const clang::CUDAKernelCallExpr &Code);
  void launchByCall(const Call &Made, CudaRole Role);
  void launchConfigured(const Call &Made, CudaRole Role);
  void launchGraphNode(const Call &Made);
  Launch readConfiguration(const TypedObject &Configuration);
  void readCluster(const TypedObject &Configuration, Launch &Shape);
  std::optional<TypedObject> memberOf(const TypedObject &Object, llvm::StringRef Path);
  HostValue hostValueOf(const TypedObject &Object);
  std::array<HostValue, 3> shapeOf(const Value &Shape, const clang::Expr &Written);
  void setBytes(Launch &Shape, const Call &Made, size_t Index);
  void recordWithArguments(const Value &Kernel, const Launch &Shape, const Call &Made,
                           size_t First);
  void recordWithArray(const Value &Kernel, const Launch &Shape, const Value &Array,
                       const clang::Expr &Site);
  void record(const Value &Kernel, const Launch &Shape, const clang::Expr &Site,
              ArgumentSource Source);
  void addArgument(Launch &Shape, unsigned Parameter, const TypedObject &Passed);
  CallStack stackAt(const clang::Expr &Site) const;

  clang::ASTContext &AST;
  CallGraph &Graph;
  const std::set<clang::SourceLocation> &Errors; ///< The parse errors, as places in files.
  const FixedResults &Fixed;
  Memory Heap;
  struct RequiredCluster {
    std::array<HostValue, 3> Shape;
    Path When;
  };
  llvm::DenseMap<const clang::FunctionDecl *, RequiredCluster> RequiredClusters;
  Trace Result;
  bool StartsAtMain = false;
  std::deque<Activation> Frames;
  llvm::MapVector<const clang::VarDecl *, Value> Globals;
  llvm::DenseMap<const clang::VarDecl *, Address> StaticIsSet;
  std::vector<State> *Thrown = nullptr; ///< For the innermost `try`.
  /// Where each member was last assigned, and how the address of each object was last taken.
  llvm::DenseMap<uint64_t, const clang::Expr *> Assignments;
  llvm::DenseMap<uint64_t, std::pair<const clang::Expr *, const clang::FunctionDecl *>> Takings;
  /// What each object has been asked, as with `size(1)`, by the hash of its contents.
  llvm::DenseMap<uint64_t, std::vector<Received>> Queries;
  int64_t Steps = 0;
  int64_t StepLimit;
  unsigned Nesting = 0;
};

} // namespace smem::host
