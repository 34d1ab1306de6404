-- AlterTable
ALTER TABLE "log" ADD COLUMN     "basis" TEXT,
ADD COLUMN     "exportedAs" TEXT;
