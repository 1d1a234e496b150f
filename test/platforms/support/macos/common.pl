# What the stand-ins share. They are in Perl, which every Debian has, since it starts in a few milliseconds.
use strict;

our ($folder, $program) = $0 =~ m{^(.*)/([^/]+)$};

sub slurp {
  open(my $file, '<', $_[0]) or return '';
  local $/;
  return <$file> // '';
}

sub pids {
  opendir(my $proc, '/proc') or die;
  my @all = sort { $a <=> $b } grep { /^\d+$/ } readdir $proc;
  # With the file `private`, the Mac has only the processes that name its folder, so that other work does not stir it.
  return @all if !-e "$folder/private";
  return grep { $_ == 1 || index(slurp("/proc/$_/environ"), "MACOS_STAND_INS=$folder\0") >= 0 } @all;
}

open(my $log, '>>', "$folder/started.log") or die "$folder: $!";
print $log "$program @ARGV\n";
close $log;

# PROGRAM.fault holds one of: slow SECONDS, hang, fail, cut, killed, silent.
my ($fault, $seconds) = split ' ', slurp("$folder/$program.fault");
$fault //= '';
select(undef, undef, undef, $seconds) if $fault eq 'slow';
sleep 60 if $fault eq 'hang';
if ($fault eq 'fail') { print STDERR "$program: can't allocate space\n"; exit 1 }
# As ps does when its sysctl fails.
if ($fault eq 'silent') { print STDERR "Failure calling sysctl: Cannot allocate memory\n"; exit 0 }

sub finish {
  my ($text, $status) = @_;
  if ($fault eq 'cut' || $fault eq 'killed') {
    $text = substr($text, 0, length($text) / 2);
    $text =~ s/\n+\z//;
  }
  $| = 1;
  print $text;
  kill 'KILL', $$ if $fault eq 'killed';
  exit $status;
}

sub is_utf8_locale { return ($ENV{LC_ALL} || $ENV{LC_CTYPE} || $ENV{LANG} || '') =~ /UTF-8/ }

1;
